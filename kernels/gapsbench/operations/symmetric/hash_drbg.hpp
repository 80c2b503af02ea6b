// Defines the operation that runs one of NIST's test vectors for Hash_DRBG: it instantiates,
// reseeds if the vector says so, and generates twice.
#pragma once

#include "gapsbench/launch/operation.hpp"
#include "gapsbench/random/hash_drbg.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench {

template <class Switches>
struct DrbgTestVector : Scheme {
  using Config = Switches;
  static constexpr u32 blocks = 4;

  struct alignas(16) Input {
    u32 length[7];  // In the order of variants/operations.yaml.
  };

  struct Output {
    Bytes32 bits[blocks];
    Status status;
  };

  GB_INLINE static void step(Index<0> /*only*/, const Item<DrbgTestVector>& item) {
    HashDrbg drbg(item.variable_input(0), item.variable_input(1), item.variable_input(2));
    if (item.variable_input(3).size != 0)
      drbg.reseed(item.variable_input(3), item.variable_input(4));
    repeat<2, false>([&](int request) GB_LAMBDA {
      drbg.generate(blocks, item.variable_input(5 + request),
                    [&](u32 i, const U256& block)
                        GB_LAMBDA { item.out.bits[i] = Bytes32::encode(block); });
    });
    item.out.status = Status::ok;
  }
};

}  // namespace gapsbench
