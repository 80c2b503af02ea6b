// Defines the values of the switch `lookup`, which say how a scalar's digit selects a table's
// entry.
#pragma once

#include <bit>

#include "gapsbench/field/packed/packing.hpp"

namespace gapsbench {

// at(table, index) returns table[index]. If `hides_index`, no address depends on the index.
template <class Policy, class T>
concept LookupPolicy = requires(const T (&table)[2]) {
  { Policy::at(table, 0) } -> std::convertible_to<T>;
  { Policy::hides_index } -> std::convertible_to<bool>;
};

struct Lookup::indexed {
  static constexpr bool hides_index = false;

  template <class T, int Size, class Position>
  GB_INLINE static const T& at(const T (&table)[Size], Position index) {
    return table[index];
  }
};

// Reads every entry, and masks out all but one. In a table that the lanes of a warp share, they all
// read the same address, so each load is one broadcast.
struct Lookup::scan {
  static constexpr bool hides_index = true;

  template <class T, int Size>
  GB_INLINE static T at(const T (&table)[Size], u32 index) {
    using Word = std::conditional_t<on_device, u32, u64>;
    struct alignas(T) Words {
      Word at[sizeof(T) / sizeof(Word)];
    };
    // The loads of several small entries are issued together, to hide their latency.
    constexpr int together = on_device && sizeof(T) <= 64 && Size % 4 == 0 ? 4 : 1;
    Words found{};
    repeat<Size / together, false>([&](int group) GB_LAMBDA {
      repeat<together>([&](int member) GB_LAMBDA {
        const u32 i = group * together + member;
        const Word mask = mask_of<Word>(i == index);
        const auto entry = std::bit_cast<Words>(table[i]);
        repeat<sizeof(T) / sizeof(Word), on_device>(
            [&](int j) GB_LAMBDA { found.at[j] |= entry.at[j] & mask; });
      });
    });
    return std::bit_cast<T>(found);
  }
};

template <class Config, class T, int Size, class Position>
GB_INLINE decltype(auto) look_up(const T (&table)[Size], Position index) {
  GB_POLICY(LookupPolicy, typename Config::lookup, T);
  GB_EXPECT(static_cast<u32>(index) < Size);
  return Config::lookup::at(table, index);
}

// In a pack, each lane has an index of its own. A table that all items share holds single elements,
// and a table of the pack's own holds packed ones.
template <class Config, class T, int Size, class Position>
auto look_up(const T (&table)[Size], const PerItem<Position>& index) {
  using F = typename PrimeFieldOf<T>::Type;
  if constexpr (IsPacked<F>) {
    T found = table[index.of[0]];
    for (int lane = 1; lane < pack_lanes; ++lane) {
      const LaneMask own{static_cast<std::uint8_t>(1 << lane)};
      for (std::size_t i = 0; i < sizeof(T) / sizeof(F); ++i) {
        F& element = reinterpret_cast<F*>(&found)[i];
        element = select(own, reinterpret_cast<const F*>(&table[index.of[lane]])[i], element);
      }
    }
    return found;
  } else {
    return gather(index.map([&](Position i) { return &table[i]; }));
  }
}

}  // namespace gapsbench
