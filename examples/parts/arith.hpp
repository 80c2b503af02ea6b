// Multiplies and reduces numbers of N 32-bit limbs in plain C++, as a value of the switch `arith`.
// N is 8, or 12 for BLS12-381. Every field, curve and scheme then runs on this code:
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
    template <int N>
    GB_INLINE static UInt<2 * N> product(const UInt<N>& a, const UInt<N>& b) {
      UInt<2 * N> sum{};
      for (int row = 0; row < N; ++row) sum[row + N] = add_row(sum, row, a, b[row]);
      return sum;
    }

    template <int N>
    GB_INLINE static UInt<2 * N> square(const UInt<N>& a) {
      return product(a, a);
    }

    // Montgomery's reduction: returns (low + k m) / R, for the k < R = 2^(32 N) that makes this
    // exact.
    template <class Modulus, int N>
    GB_INLINE static UInt<N> reduce_low_half(const UInt<N>& low) {
      constexpr auto m = Modulus::value;
      constexpr auto minus_inverse = static_cast<u32>(Montgomery<Modulus>::minus_inverse);
      UInt<2 * N> sum = low.template slice<2 * N>();
      for (int row = 0; row < N; ++row) {
        sum[row + N] = add_row(sum, row, m, sum[row] * minus_inverse);
      }
      return sum.template slice<N, N>();
    }

    // Adds a y to the N limbs of the sum from `first` on, and returns the carry.
    template <int N>
    GB_INLINE static u32 add_row(UInt<2 * N>& sum, int first, const UInt<N>& a, u32 y) {
      u64 carry = 0;
      for (int i = 0; i < N; ++i) {
        carry += u64{a[i]} * y + sum[first + i];
        sum[first + i] = static_cast<u32>(carry);
        carry >>= 32;
      }
      return static_cast<u32>(carry);
    }
  };
};
