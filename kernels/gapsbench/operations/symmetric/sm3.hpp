// Defines the operation that hashes one message per item with SM3.
#pragma once

#include "gapsbench/hash/sm3.hpp"
#include "gapsbench/launch/operation.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench {

template <class Switches>
struct Sm3Hash : Scheme {
  using Config = Switches;

  struct alignas(16) Input {
    u32 length[1];  // message
  };

  struct Output {
    Bytes32 digest;
    Status status;
  };

  GB_INLINE static void step(Index<0> /*only*/, const Item<Sm3Hash>& item) {
    item.out.digest = Bytes32::encode(Sm3::of_aligned(item.variable_input(0)));
    item.out.status = Status::ok;
  }
};

}  // namespace gapsbench
