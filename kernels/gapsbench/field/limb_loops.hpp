// Implements the limb arithmetic that limbs.hpp specifies, as textbook loops over words. Step is
// one of the word types of words.hpp.
#pragma once

#include <cstring>

#include "gapsbench/field/modulus_data.hpp"
#include "gapsbench/field/words.hpp"

namespace gapsbench {

template <class Step, bool Unrolled>
class LimbLoops {
  using Word = typename Step::Word;
  static constexpr int limbs_per_word = sizeof(Word) / 4;
  static constexpr int n = 8 / limbs_per_word;

 public:
  template <int N>
  GB_INLINE static u32 add(UInt<N>& a, const UInt<N>& b) {
    Word carry = 0;
    repeat<N / limbs_per_word, Unrolled>(
        [&](int i) GB_LAMBDA { put(a, i, Step::add(get(a, i), get(b, i), carry)); });
    return static_cast<u32>(carry);
  }

  template <int N>
  GB_INLINE static u32 sub(UInt<N>& a, const UInt<N>& b) {
    Word borrow = 0;
    repeat<N / limbs_per_word, Unrolled>(
        [&](int i) GB_LAMBDA { put(a, i, Step::sub(get(a, i), get(b, i), borrow)); });
    return -static_cast<u32>(borrow);
  }

  template <class Modulus>
  GB_INLINE static void add_modulus_if(u32 mask, U256& a) {
    static constexpr U256 m = Modulus::value;
    const Word wide_mask = -static_cast<Word>(mask & 1);
    U256 addend;
    repeat<n, Unrolled>([&](int i) GB_LAMBDA { put(addend, i, get(m, i) & wide_mask); });
    add(a, addend);
  }

  template <class Modulus>
  GB_INLINE static void reduce_once(U256& a, u32 carry) {
    static constexpr U256 m = Modulus::value;
    const u32 borrow = sub(a, m);
    add_modulus_if<Modulus>(borrow + carry, a);
  }

  // Does what `select` does, on whole words.
  GB_INLINE static U256 masked_choice(bool first, const U256& a, U256 b) {
    const Word mask = mask_of<Word>(first);
    repeat<n>([&](int i) GB_LAMBDA { put(b, i, get(b, i) ^ (mask & (get(a, i) ^ get(b, i)))); });
    return b;
  }

  GB_INLINE static U256 shifted_right(const U256& a) {
    U256 r;
    repeat<n>([&](int i) GB_LAMBDA {
      put(r, i, get(a, i) >> 1 | (i + 1 < n ? get(a, i + 1) << (8 * sizeof(Word) - 1) : 0));
    });
    return r;
  }

  GB_INLINE static U512 product(const U256& a, const U256& b) {
    U512 t{};
    repeat<n, Unrolled>([&](int i) GB_LAMBDA { add_row(t, a, get(b, i), i); });
    return t;
  }

  // Sums the word products below the diagonal, doubles the sum, and adds those on the diagonal.
  GB_INLINE static U512 square(const U256& a) {
    U512 t{};
    U512 diagonal;
    repeat<n, Unrolled>([&](int i) GB_LAMBDA {
      add_row(t, a, get(a, i), i, i + 1);
      Word high = 0;
      put(diagonal, 2 * i, Step::mac(get(a, i), get(a, i), 0, high));
      put(diagonal, 2 * i + 1, high);
    });
    add(t, t);
    add(t, diagonal);
    return t;
  }

  template <class Modulus>
  GB_INLINE static U256 reduce_low_half(const U256& low) {
    const U256& m = modulus_data<Modulus>().limbs;
    const auto factor = static_cast<Word>(modulus_data<Modulus>().minus_inverse);
    U512 t = low.slice<16>();
    repeat<n, Unrolled>([&](int i) GB_LAMBDA { add_row(t, m, get(t, i) * factor, i); });
    return t.slice<8, 8>();
  }

 private:
  // Adds y * (the words of a from `first` on) to t, shifted left by `row` words. Word row + n of t
  // must be zero before.
  GB_INLINE static void add_row(U512& t, const U256& a, Word y, int row, int first = 0) {
    Word carry = 0;
    const auto step = [&](int j) GB_LAMBDA {
      put(t, row + j, Step::mac(get(a, j), y, get(t, row + j), carry));
    };
    if constexpr (Unrolled) {
      repeat<n>([&](int j) GB_LAMBDA {
        if (j >= first) step(j);
      });
    } else {
      GB_ROLLED
      for (int j = first; j < n; ++j) step(j);
    }
    put(t, row + n, carry);
  }

  template <int N>
  GB_INLINE static Word get(const UInt<N>& a, int i) {
    if constexpr (limbs_per_word == 1) {
      return a[i];
    } else {
      Word word = 0;
      std::memcpy(&word, &a[i * limbs_per_word], sizeof word);
      return word;
    }
  }

  template <int N>
  GB_INLINE static void put(UInt<N>& a, int i, Word word) {
    if constexpr (limbs_per_word == 1) {
      a[i] = word;
    } else {
      std::memcpy(&a[i * limbs_per_word], &word, sizeof word);
    }
  }
};

}  // namespace gapsbench
