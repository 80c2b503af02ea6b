// Implements Montgomery reduction without a multiply, for primes m like those of SM2 and P-256,
// where m + 1 is a sum of a few signed powers of 2^32, none below 2^64.
//
// For such a prime, -1/m = 1 (mod 2^64). Let k be the number that makes t + k m a multiple of
// 2^256, and let s = t + k (m + 1). Then k is the low half of s itself, and the result is the high
// half.
#pragma once

#include "gapsbench/field/limb_chains.hpp"

namespace gapsbench {

template <class Modulus>
struct SparsePrime {
  // Returns digit i of m + 1 in base 2^32, for i up to 8. A digit 2^32 - 1 is recoded as -1.
  static constexpr int digit(int i) {
    UInt<9> rest = Modulus::value.template slice<9>() + UInt<9>::from(1);
    for (int j = 0; j < i; ++j) {
      UInt<9> unit{};
      unit[j] = 1;
      if (rest[j] == ~0U) rest = rest + unit;
    }
    return static_cast<int>(rest[i]);
  }

  static constexpr int lowest_nonzero = [] {
    int i = 0;
    while (digit(i) == 0) ++i;
    return i;
  }();

  static constexpr bool is_sparse = [] {
    bool sparse = Modulus::value.bit_length() == 256;
    for (int i = 0; sparse && i <= 8; ++i) sparse = digit(i) >= -1 && digit(i) <= 1;
    return sparse && lowest_nonzero >= 2;
  }();
};

// Computes the reduce_low_half of limbs.hpp as in gECC, section 4.2. Each of four rounds forms 64
// bits of k times (m + 1) / 2^64 by one subtraction, and adds that to the sum.
template <class Modulus, class L>
GB_INLINE U256 reduce_low_half_by_additions(U256 low) {
  repeat<4>([&](int /*round*/) GB_LAMBDA {
    U256 plus{};
    U256 minus{};
    repeat<7>([&](auto place) GB_LAMBDA {
      constexpr int i = decltype(place)::value;
      constexpr int digit = SparsePrime<Modulus>::digit(i + 2);
      static_assert(digit == 0 || i == 6 || SparsePrime<Modulus>::digit(i + 3) != digit);
      if constexpr (digit != 0) {
        U256& side = digit > 0 ? plus : minus;
        side[i] = low[0];
        side[i + 1] = low[1];
      }
    });
    L::sub(plus, minus);
    low = low.slice<8, 2>();
    L::add(low, plus);
  });
  return low;
}

// Computes all of s with one carry chain per term of m + 1. Two neighbouring digits of opposite
// sign count as one term, which adds or subtracts d = k (2^32 - 1).
template <class Modulus, bool OfProduct>
class FactoredReduction {
  using Prime = SparsePrime<Modulus>;

 public:
  // Returns t / 2^256 mod m. t must be below m 2^256. If OfProduct, t must not be a nonzero
  // multiple of m.
  GB_INLINE static U256 reduce(const U512& t) {
    // Each pass makes `lowest_nonzero` more limbs of k correct. PTX has one carry flag, so a chain
    // cannot pause until those limbs are known, and each pass starts over. ptxas merges the
    // repeated instructions, and drops the unused ones.
    U256 k = t.slice<8>();
    repeat<7 / Prime::lowest_nonzero>([&](int pass) GB_LAMBDA {
      const UInt<17> s = sum(t, k);
      repeat<8>([&](int i)
                    GB_LAMBDA { k[i] = i / Prime::lowest_nonzero == pass + 1 ? s[i] : k[i]; });
    });
    const UInt<17> s = sum(t, k);
    U256 r = s.slice<8, 8>();
    if constexpr (OfProduct) {
      // r is the result minus (m + 1). The result is never m, so it is below m exactly if r is
      // negative.
      constexpr U256 above = Modulus::value + U256::from(1);
      U256 addend{s[16] + 1};
      repeat<7>([&](int i) GB_LAMBDA { addend[i + 1] = above[i + 1] & s[16]; });
      LimbChains::add(r, addend);
    } else {
      LimbChains::reduce_once<Modulus>(r, s[16]);
    }
    return r;
  }

 private:
  // Whether digits i and i + 1 form one term. Digits are paired from the top down.
  static constexpr bool starts_pair(int i) {
    return i < 8 && Prime::digit(i) != 0 && Prime::digit(i) == -Prime::digit(i + 1) &&
           !starts_pair(i + 1);
  }

  // Returns s for k = low. If OfProduct, k is low - 2^256, which changes only constants and spares
  // the caller a comparison.
  GB_INLINE static UInt<17> sum(const U512& t, const U256& low) {
    constexpr u32 sign = OfProduct ? ~0U : 0;
    UInt<17> k;
    UInt<17> d;
    UInt<9> low_d{};
    repeat<17>([&](int i) GB_LAMBDA { k[i] = i < 8 ? low[i % 8] : sign; });
    repeat<8>([&](int i) GB_LAMBDA { low_d[i + 1] = k[i]; });
    LimbChains::sub(low_d, k.slice<9>());
    repeat<17>([&](int i) GB_LAMBDA { d[i] = i < 9 ? low_d[i % 9] : sign; });
    UInt<17> s = t.slice<17>();
    repeat<9>([&](auto place) GB_LAMBDA {
      constexpr int i = decltype(place)::value;
      if constexpr (starts_pair(i)) {
        add_at<i, Prime::digit(i + 1)>(s, d);
      } else if constexpr (Prime::digit(i) != 0 && !starts_pair(i - 1)) {
        add_at<i, Prime::digit(i)>(s, k);
      }
    });
    return s;
  }

  template <int First, int Sign>
  GB_INLINE static void add_at(UInt<17>& s, const UInt<17>& term) {
    UInt<17 - First> part = s.slice<17 - First, First>();
    if constexpr (Sign > 0) {
      LimbChains::add(part, term.slice<17 - First>());
    } else {
      LimbChains::sub(part, term.slice<17 - First>());
    }
    repeat<17 - First>([&](int i) GB_LAMBDA { s[First + i] = part[i]; });
  }
};

}  // namespace gapsbench
