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
  template <int N>
  static constexpr int words = N / limbs_per_word;

 public:
  template <int N>
  GB_INLINE static u32 add(UInt<N>& a, const UInt<N>& b) {
    if constexpr (!Unrolled) keep_apart(a, b);
    Word carry = 0;
    repeat<words<N>, Unrolled>(
        [&](int i) GB_LAMBDA { put(a, i, Step::add(get(a, i), get(b, i), carry)); });
    return static_cast<u32>(carry);
  }

  template <int N>
  GB_INLINE static u32 sub(UInt<N>& a, const UInt<N>& b) {
    if constexpr (!Unrolled) keep_apart(a, b);
    Word borrow = 0;
    repeat<words<N>, Unrolled>(
        [&](int i) GB_LAMBDA { put(a, i, Step::sub(get(a, i), get(b, i), borrow)); });
    return -static_cast<u32>(borrow);
  }

  template <class Modulus, int N>
  GB_INLINE static void add_modulus_if(u32 mask, UInt<N>& a) {
    static constexpr UInt<N> m = Modulus::value;
    const Word wide_mask = -static_cast<Word>(mask & 1);
    UInt<N> addend;
    repeat<words<N>, Unrolled>([&](int i) GB_LAMBDA { put(addend, i, get(m, i) & wide_mask); });
    add(a, addend);
  }

  template <class Modulus, int N>
  GB_INLINE static void reduce_once(UInt<N>& a, u32 carry) {
    static constexpr UInt<N> m = Modulus::value;
    const u32 borrow = sub(a, m);
    add_modulus_if<Modulus>(borrow + carry, a);
  }

  // Does what `select` does, on whole words.
  template <int N>
  GB_INLINE static UInt<N> masked_choice(bool first, const UInt<N>& a, UInt<N> b) {
    const Word mask = mask_of<Word>(first);
    repeat<words<N>>([&](int i)
                         GB_LAMBDA { put(b, i, get(b, i) ^ (mask & (get(a, i) ^ get(b, i)))); });
    return b;
  }

  template <int N>
  GB_INLINE static UInt<N> shifted_right(const UInt<N>& a) {
    UInt<N> r;
    repeat<words<N>>([&](int i) GB_LAMBDA {
      put(r, i, get(a, i) >> 1 | (i + 1 < words<N> ? get(a, i + 1) << (8 * sizeof(Word) - 1) : 0));
    });
    return r;
  }

  template <int N>
  GB_INLINE static UInt<2 * N> product(const UInt<N>& a, const UInt<N>& b) {
    if constexpr (!Unrolled) keep_apart(a, b);
    UInt<2 * N> t{};
    repeat<words<N>, Unrolled>([&](int i) GB_LAMBDA { add_row(t, a, get(b, i), i); });
    return t;
  }

  // Sums the word products below the diagonal, doubles the sum, and adds those on the diagonal.
  template <int N>
  GB_INLINE static UInt<2 * N> square(const UInt<N>& a) {
    UInt<2 * N> t{};
    UInt<2 * N> diagonal;
    repeat<words<N>, Unrolled>([&](int i) GB_LAMBDA {
      add_row(t, a, get(a, i), i, i + 1);
      Word high = 0;
      put(diagonal, 2 * i, Step::mac(get(a, i), get(a, i), 0, high));
      put(diagonal, 2 * i + 1, high);
    });
    add(t, t);
    add(t, diagonal);
    return t;
  }

  template <class Modulus, int N>
  GB_INLINE static UInt<N> reduce_low_half(const UInt<N>& low) {
    const UInt<N>& m = modulus_data<Modulus>().limbs;
    const auto factor = static_cast<Word>(modulus_data<Modulus>().minus_inverse);
    UInt<2 * N> t = low.template slice<2 * N>();
    repeat<words<N>, Unrolled>([&](int i) GB_LAMBDA { add_row(t, m, get(t, i) * factor, i); });
    return t.template slice<N, N>();
  }

 private:
  // Adds y * (the words of a from `first` on) to t, shifted left by `row` words. The word of t
  // above that row must be zero before.
  template <int N>
  GB_INLINE static void add_row(UInt<2 * N>& t, const UInt<N>& a, Word y, int row, int first = 0) {
    if constexpr (!Unrolled) keep_apart(t, a);
    Word carry = 0;
    const auto step = [&](int j) GB_LAMBDA {
      put(t, row + j, Step::mac(get(a, j), y, get(t, row + j), carry));
    };
    if constexpr (Unrolled) {
      repeat<words<N>>([&](int j) GB_LAMBDA {
        if (j >= first) step(j);
      });
    } else {
      GB_ROLLED
      for (int j = first; j < words<N>; ++j) step(j);
    }
    put(t, row + words<N>, carry);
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
