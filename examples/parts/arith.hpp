// Multiplies and reduces numbers of eight 32-bit limbs in plain C++, as a value of the switch
// `arith`. Every field, curve and scheme then runs on this code:
//
//   gapsbench compare paper paper+arith=./THIS_FILE --op fq.mul pairing
//
// x[0] is the lowest limb of x. Delete a function to get ours back. gapsbench/field/limbs.hpp lists
// the others that you may replace. Put inline PTX under `#ifdef __CUDA_ARCH__`.
#pragma once

#include "gapsbench/field/limbs.hpp"

struct gapsbench::Arith::user {
  template <class Config>
  struct Limbs : Arith::ptx::Limbs<Config> {
    GB_INLINE static U512 product(const U256& a, const U256& b) {
      U512 sum{};
      for (int row = 0; row < 8; ++row) sum[row + 8] = add_row(sum, row, a, b[row]);
      return sum;
    }

    GB_INLINE static U512 square(const U256& a) { return product(a, a); }

    // Montgomery's reduction: returns (low + k m) / 2^256, for the k < 2^256 that makes this exact.
    template <class Modulus>
    GB_INLINE static U256 reduce_low_half(const U256& low) {
      constexpr U256 m = Modulus::value;
      constexpr auto minus_inverse = static_cast<u32>(Montgomery<Modulus>::minus_inverse);
      U512 sum = low.slice<16>();
      for (int row = 0; row < 8; ++row) {
        sum[row + 8] = add_row(sum, row, m, sum[row] * minus_inverse);
      }
      return sum.slice<8, 8>();
    }

    // Adds a y to the eight limbs of the sum from `first` on, and returns the carry.
    GB_INLINE static u32 add_row(U512& sum, int first, const U256& a, u32 y) {
      u64 carry = 0;
      for (int i = 0; i < 8; ++i) {
        carry += u64{a[i]} * y + sum[first + i];
        sum[first + i] = static_cast<u32>(carry);
        carry >>= 32;
      }
      return static_cast<u32>(carry);
    }
  };
};
