// Recodes a scalar into odd, signed digits. No digit is zero, so no lane skips an addition.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

template <class Order, int Window>
class OddDigits {
  static constexpr u32 half = 1U << (Window - 1);

 public:
  static constexpr int count = (255 + Window) / Window;

  // The digit is 2 index + 1, or the negative of that.
  struct Digit {
    u32 index;
    bool negative;
  };

  // A window's bits b stand for the digit 2 b + 1 - 2^Window. Such digits always sum to an odd
  // number, so an even k is replaced by k minus the group's order.
  GB_INLINE explicit OddDigits(const U256& k) {
    constexpr U256 order = Order::value;
    UInt<9> top{};
    top[8] = 1U << (Window * count - 256);
    bits_ = (top + k.slice<9>() - select(k.bit(0) == 0, order, U256{}).template slice<9>()).half();
  }

  GB_INLINE Digit operator[](int position) const {
    const u32 bits = bits_.bits(position * Window, Window);
    const bool negative = bits < half;
    return {(negative ? ~bits : bits) % half, negative};
  }

 private:
  UInt<9> bits_;
};

}  // namespace gapsbench
