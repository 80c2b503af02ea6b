// Expands public constants, such as the Miller loop's count, into binary or signed digits.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// A number as digits in {-1, 0, 1}, least significant first. The top digit is 1.
struct Digits {
  U256 nonzero, negative;
  int length;

  GB_INLINE constexpr int operator[](int i) const {
    return static_cast<int>(nonzero.bit(i)) - 2 * static_cast<int>(negative.bit(i));
  }

  // The number of nonzero digits.
  constexpr int weight() const {
    int count = 0;
    for (int i = 0; i < length; ++i) count += static_cast<int>(nonzero.bit(i));
    return count;
  }
};

constexpr Digits binary_digits(const U256& value) { return {value, {}, value.bit_length()}; }

// Returns the non-adjacent form, except that a leading 1 0 -1 becomes 1 1, which has the same
// weight and one digit less.
constexpr Digits signed_digits(U256 value) {
  Digits digits{};
  for (int i = 0; !value.is_zero(); digits.length = ++i) {
    if (value.bit(0) != 0) {
      digits.nonzero[i / 32] |= 1U << (i % 32);
      if (value.bit(1) != 0 && !(value == U256::from(3))) {
        digits.negative[i / 32] |= 1U << (i % 32);
        value = value + U256::from(1);
      }
    }
    value = value.half();
  }
  return digits;
}

// Calls step(digit) for the digits of Constant::value from the top down, leaving out the first
// Skip. If Unrolled, each digit is a compile-time constant, and the loop becomes a sequence of
// calls.
template <class Constant, bool Unrolled, int Skip = 1, class Step>
GB_INLINE void walk_digits(const Step& step) {
  constexpr int count = Constant::value.length - Skip;
  repeat<count, Unrolled>([&](auto i) GB_LAMBDA {
    if constexpr (Unrolled) {
      constexpr Digits digits = Constant::value;
      step(Index<digits[count - 1 - decltype(i)::value]>{});
    } else {
      static constexpr Digits digits = Constant::value;
      step(digits[count - 1 - i]);
    }
  });
}

}  // namespace gapsbench
