// Implements Montgomery multiplication on five 52-bit limbs that are stored as doubles (Emmart,
// Zheng and Weems, "Faster modular exponentiation using double precision floating point arithmetic
// on the GPU", 2018).
//
// The Montgomery radix R is 2^260, which is above 4m. Values therefore stay below 2m without a
// final subtraction.
#pragma once

#include <bit>

#include "gapsbench/field/fp.hpp"

namespace gapsbench {

template <class F>
class DoubleLimbElement {
 public:
  static constexpr int lanes = 1;

  // The four doublings change the Montgomery radix from 2^256 to 2^260.
  GB_INLINE explicit DoubleLimbElement(F x) {
    repeat<4>([&](int /*bit*/) GB_LAMBDA { x = x.twice(); });
    repeat<5>([&](int i) GB_LAMBDA { limb_[i] = to_double(limb_of(x.limbs, i)); });
  }

  // Converts back to a fully reduced element of F.
  GB_INLINE F whole() const {
    UInt<9> sum{};
    repeat<5>([&](int i) GB_LAMBDA {
      UInt<9> unit{};
      unit[52 * i / 32] = 1U << (52 * i % 32);
      sum = sum + unit * UInt<9>::from(static_cast<u64>(limb_[i]));
    });
    constexpr UInt<9> m = F::Constants::modulus.template slice<9>();
    F x{select(sum < m, sum, sum - m).template slice<8>()};
    repeat<4>([&](int /*bit*/) GB_LAMBDA { x = x.half(); });
    return x;
  }

  GB_INLINE DoubleLimbElement operator*(const DoubleLimbElement& b) const {
    const auto& m = modulus_data<AtRunTime<typename F::Prime>>();
    u64 column[10] = {};
    repeat<25>([&](int i) GB_LAMBDA {
      add_product(&column[i / 5 + i % 5], limb_[i / 5], b.limb_[i % 5]);
    });
    repeat<5>([&](int i) GB_LAMBDA {
      const double factor = to_double(column[i] * m.minus_inverse & mask);
      repeat<5>([&](int j) GB_LAMBDA {
        add_product(&column[i + j], factor, static_cast<double>(limb_of(m.limbs, j)));
      });
      column[i + 1] += column[i] >> 52;
    });
    DoubleLimbElement r = *this;
    repeat<5>([&](int i) GB_LAMBDA {
      r.limb_[i] = to_double(column[5 + i] & mask);
      if (i < 4) column[6 + i] += column[5 + i] >> 52;
    });
    return r;
  }

 private:
  static constexpr u64 mask = (u64{1} << 52) - 1;

  GB_INLINE static constexpr u64 limb_of(const U256& x, int i) {
    return u64{x.bits(52 * i + 26, 26)} << 26 | x.bits(52 * i, 26);
  }

  GB_INLINE static double to_double(u64 x) {
    return std::bit_cast<double>(x | std::bit_cast<u64>(0x1p52)) - 0x1p52;
  }

  // Adds the low and the high 52 bits of a b to two columns. On a GPU, a fused multiply-add that
  // rounds toward zero, with a large power of two as its addend, leaves one half of the product in
  // its mantissa. A CPU can change the rounding mode only for a whole thread, so it computes the
  // same halves with integers.
  GB_INLINE static void add_product(u64* column, double a, double b) {
#ifdef __CUDA_ARCH__
    const double high = __fma_rz(a, b, 0x1p104);
    const double low = __fma_rz(a, b, (0x1p104 + 0x1p52) - high);
    column[0] += std::bit_cast<u64>(low) - std::bit_cast<u64>(0x1p52);
    column[1] += std::bit_cast<u64>(high) - std::bit_cast<u64>(0x1p104);
#else
    const auto product = static_cast<unsigned __int128>(static_cast<u64>(a)) * static_cast<u64>(b);
    column[0] += static_cast<u64>(product) & mask;
    column[1] += static_cast<u64>(product >> 52);
#endif
  }

  double limb_[5];
};

}  // namespace gapsbench
