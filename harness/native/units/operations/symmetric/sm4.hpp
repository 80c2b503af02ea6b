// SM4 in ECB and CTR.
#pragma once

#include "cipher/sm4_sbox_choice.hpp"
#include "units/operations/symmetric/sm4_records.hpp"

namespace gapsbench::sm4 {

inline constexpr bool unrolled = Chosen::unroll != Unroll::off;

template <Mode M>
struct OneKey : Records<M> {
  using Room = Boxes<Chosen>;
  static constexpr int ways = Chosen::interleave;

  struct Common {
    RoundKeys keys;
    Words counter;
  };

  static Common common(const typename Records<M>::Base& base) {
    Common made{};
    expand<false>(made.keys, base.key.decode(), ByteBox::plain());
    if constexpr (M == Mode::counter) made.counter = base.counter.decode();
    return made;
  }

  template <class Box>
  GB_INLINE static void run(const Launch& launch, const Common& common, const Box& box,
                            const u32 (&item)[ways]) {
    Words data[ways];
    Words x[ways];
    repeat<ways>([&](int way) GB_LAMBDA {
      data[way] = reinterpret_cast<const Block*>(launch.inputs)[item[way]].decode();
      const u32 place = launch.first_item + item[way];
      x[way] = M == Mode::counter ? advanced(common.counter, place) : data[way];
    });
    crypt<unrolled>(x, common.keys, M == Mode::decrypt, box);
    repeat<ways>([&](int way) GB_LAMBDA {
      if constexpr (M == Mode::counter) {
        repeat<4>([&](int i) GB_LAMBDA { x[way].at[i] ^= data[way].at[i]; });
      }
      reinterpret_cast<Block*>(launch.outputs)[item[way]] = Block::encode(x[way]);
    });
  }
};

// A thread's round keys stay in its registers, which leaves no room for a second block.
template <Mode M>
struct KeyPerBlock : Bulk {
  using Room = Boxes<Chosen>;
  using Output = Block;
  using Common = None;
  static constexpr int ways = 1;

  struct Input {
    Block key, data;
  };

  template <class Box>
  GB_INLINE static void run(const Launch& launch, const Common& /*common*/, const Box& box,
                            const u32 (&item)[ways]) {
    const Input& in = reinterpret_cast<const Input*>(launch.inputs)[item[0]];
    RoundKeys keys;
    Words x[] = {in.data.decode()};
    expand<unrolled>(keys, in.key.decode(), box);
    crypt<unrolled>(x, keys, M == Mode::decrypt, box);
    reinterpret_cast<Block*>(launch.outputs)[item[0]] = Block::encode(x[0]);
  }
};

}  // namespace gapsbench::sm4
