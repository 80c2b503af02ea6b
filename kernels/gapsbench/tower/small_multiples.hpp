// Multiplies by a small constant through doublings and additions. T is a field's element, or an
// unreduced sum of products.
#pragma once

#include <bit>

#include "gapsbench/base/calls.hpp"

namespace gapsbench {

// Returns K x, for any K but zero.
template <int K, class T>
GB_INLINE T times(const T& x) {
  static_assert(K != 0);
  if constexpr (K == 1) {
    return x;
  } else if constexpr (K < 0) {
    return -times<-K>(x);
  } else if constexpr (K % 2 == 0 && requires { x.template shifted_left<1>(); }) {
    constexpr int bits = std::countr_zero(unsigned{K});
    return times<(K >> bits)>(x).template shifted_left<bits>();
  } else if constexpr (K % 2 == 0) {
    return times<K / 2>(x).twice();
  } else if constexpr (K % 4 == 3 && K > 3) {
    return times<K + 1>(x) - x;
  } else {
    return times<K - 1>(x) + x;
  }
}

// Returns a + K x, for any K. A subtraction costs less than a doubling, so -2 takes two of them.
template <int K, class T>
GB_INLINE T plus_times(const T& a, const T& x) {
  if constexpr (K == 0) {
    return a;
  } else if constexpr (K == -2) {
    return a - x - x;
  } else if constexpr (K < 0) {
    return a - times<-K>(x);
  } else {
    return a + times<K>(x);
  }
}

}  // namespace gapsbench
