// Defines SM4 in the modes ECB and CTR as bulk operations.
#pragma once

#include "gapsbench/cipher/sm4_sbox_choice.hpp"
#include "gapsbench/operations/symmetric/sm4_records.hpp"

namespace gapsbench::sm4 {

inline constexpr bool unrolled = Chosen::unroll != Unroll::off;

// All blocks share one key, which the host expands.
template <Mode M>
struct OneKey : Records<M> {
  using LookupTables = SboxChoice<Chosen>;
  static constexpr int ways = Chosen::interleave;

  struct LaunchConstants {
    RoundKeys keys;
    Words counter;
  };

  static LaunchConstants constants(const typename Records<M>::Base& base) {
    LaunchConstants made{};
    expand_key<false>(made.keys, base.key.decode(), ByteSbox::global());
    if constexpr (M == Mode::counter) made.counter = base.counter.decode();
    return made;
  }

  template <class Lookup>
  GB_INLINE static void run(const Launch& launch, const LaunchConstants& constants,
                            const Lookup& lookup, const u32 (&item)[ways]) {
    Words data[ways];
    Words x[ways];
    repeat<ways>([&](int way) GB_LAMBDA {
      data[way] = reinterpret_cast<const Block*>(launch.inputs)[item[way]].decode();
      const u32 place = launch.first_item + item[way];
      x[way] = M == Mode::counter ? counter_plus(constants.counter, place) : data[way];
    });
    crypt<unrolled>(x, constants.keys, M == Mode::decrypt, lookup);
    repeat<ways>([&](int way) GB_LAMBDA {
      if constexpr (M == Mode::counter) {
        repeat<4>([&](int i) GB_LAMBDA { x[way].at[i] ^= data[way].at[i]; });
      }
      reinterpret_cast<Block*>(launch.outputs)[item[way]] = Block::encode(x[way]);
    });
  }
};

// Every block has a key of its own. A thread's round keys stay in its registers, which leaves no
// room to interleave a second block.
template <Mode M>
struct KeyPerBlock : Bulk {
  using LookupTables = SboxChoice<Chosen>;
  using Output = Block;
  using LaunchConstants = None;
  static constexpr int ways = 1;

  struct Input {
    Block key, data;
  };

  template <class Lookup>
  GB_INLINE static void run(const Launch& launch, const LaunchConstants& /*constants*/,
                            const Lookup& lookup, const u32 (&item)[ways]) {
    const Input& in = reinterpret_cast<const Input*>(launch.inputs)[item[0]];
    RoundKeys keys;
    Words x[] = {in.data.decode()};
    expand_key<unrolled>(keys, in.key.decode(), lookup);
    crypt<unrolled>(x, keys, M == Mode::decrypt, lookup);
    reinterpret_cast<Block*>(launch.outputs)[item[0]] = Block::encode(x[0]);
  }
};

}  // namespace gapsbench::sm4
