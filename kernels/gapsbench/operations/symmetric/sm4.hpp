// Defines SM4 in the modes ECB and CTR as bulk operations.
#pragma once

#include "gapsbench/cipher/sm4_sbox_choice.hpp"
#include "gapsbench/operations/symmetric/sm4_records.hpp"

namespace gapsbench::sm4 {

// What the operations share: their Config, and the S-box that it chooses.
template <class Switches>
struct WithSbox {
  GB_POLICY(SboxPolicy, typename Switches::sbox, Switches);
  using Config = Switches;
  using LookupTables = typename Config::sbox::template Storage<Config>;
};

// The circuit of one round has hundreds of instructions, so its rounds stay a loop.
template <class Config, class SboxForm>
inline constexpr bool unrolled = Config::unroll != Unroll::off && !SubstitutesAll<SboxForm>;

// All blocks share one key, which the host expands.
template <class Config, Mode M>
struct OneKey : Records<M>, WithSbox<Config> {
  static constexpr int ways = Config::interleave;

  struct LaunchConstants {
    RoundKeys keys;
    Words counter;
  };

  static LaunchConstants constants(const typename Records<M>::Base& base) {
    LaunchConstants made{};
    expand_key<false>(made.keys, base.key.decode(), Config::sbox::OnHost::global());
    if constexpr (M == Mode::counter) made.counter = base.counter.decode();
    return made;
  }

  template <class SboxForm>
  GB_INLINE static void run(const Launch& launch, const LaunchConstants& constants,
                            const SboxForm& sbox, const u32 (&item)[ways]) {
    Words data[ways];
    Words x[ways];
    repeat<ways>([&](int way) GB_LAMBDA {
      data[way] = reinterpret_cast<const Block*>(launch.inputs)[item[way]].decode();
      const u32 place = launch.first_item + item[way];
      x[way] = M == Mode::counter ? counter_plus(constants.counter, place) : data[way];
    });
    crypt<unrolled<Config, SboxForm>>(x, constants.keys, M == Mode::decrypt, sbox);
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
template <class Config, Mode M>
struct KeyPerBlock : Bulk, WithSbox<Config> {
  using Output = Block;
  using LaunchConstants = None;
  static constexpr int ways = 1;

  struct Input {
    Block key, data;
  };

  template <class SboxForm>
  GB_INLINE static void run(const Launch& launch, const LaunchConstants& /*constants*/,
                            const SboxForm& sbox, const u32 (&item)[ways]) {
    const Input& in = reinterpret_cast<const Input*>(launch.inputs)[item[0]];
    RoundKeys keys;
    Words x[] = {in.data.decode()};
    expand_key<unrolled<Config, SboxForm>>(keys, in.key.decode(), sbox);
    crypt<unrolled<Config, SboxForm>>(x, keys, M == Mode::decrypt, sbox);
    reinterpret_cast<Block*>(launch.outputs)[item[0]] = Block::encode(x[0]);
  }
};

}  // namespace gapsbench::sm4
