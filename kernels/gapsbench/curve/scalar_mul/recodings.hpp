// Recodes a scalar into digits of which none is zero, so that no lane skips an addition. These are
// the values of the switch `fixed_digits`.
#pragma once

#include "gapsbench/base/pack.hpp"

namespace gapsbench {

// A digit, as the index of its magnitude in a table, and its sign.
struct SignedDigit {
  u32 index;
  bool negative;
};

// Odd, signed digits: the index i stands for 2 i + 1.
template <class Order, int Window>
class OddDigits {
  static constexpr u32 half = 1U << (Window - 1);

 public:
  static constexpr int count = (255 + Window) / Window;
  static constexpr bool is_signed = true;

  // A window's bits b stand for the digit 2 b + 1 - 2^Window. Such digits always sum to an odd
  // number, so an even k is replaced by k minus the group's order.
  GB_INLINE explicit OddDigits(const U256& k) {
    constexpr U256 order = Order::value;
    UInt<9> top{};
    top[8] = 1U << (Window * count - 256);
    bits_ = (top + k.slice<9>() - select(k.bit(0) == 0, order, U256{}).template slice<9>()).half();
  }

  GB_INLINE SignedDigit operator[](int position) const {
    const u32 bits = bits_.bits(position * Window, Window);
    const bool negative = bits < half;
    return {(bits ^ -static_cast<u32>(negative)) % half, negative};
  }

 private:
  UInt<9> bits_;
};

// Positive digits: the index i stands for i + 1.
template <class Order, int Window>
class PositiveDigits {
 public:
  static constexpr bool is_signed = false;

  GB_INLINE explicit PositiveDigits(const U256& k) {
    constexpr U256 order = Order::value;
    constexpr U256 offset = all_ones;
    bits_ = (k - offset + select(k < offset, order, U256{})).slice<9>();
  }

  GB_INLINE SignedDigit operator[](int position) const {
    return {bits_.bits(position * Window, Window), false};
  }

 private:
  // The number whose every digit is 1, modulo the order.
  static constexpr U256 all_ones = [] {
    U256 r{};
    for (int i = 0; i < 256; i += Window) r[i / 32] |= 1U << (i % 32);
    return divide(r, Order::value).remainder;
  }();

  UInt<9> bits_;
};

// The same digit of all lanes of a pack.
template <class Position>
struct PackedDigit {
  PerItem<Position> index;
  LaneMask negative;

  template <class Digit>
  static PackedDigit of(const PerItem<Digit>& digits) {
    return {digits.map([](const Digit& d) { return d.index; }),
            digits.map([](const Digit& d) { return d.negative; })};
  }
};

// Recodes the scalars of a pack, each by one of the classes above.
template <class Recoding>
class PackedRecoding {
 public:
  explicit PackedRecoding(const PerItem<U256>& scalars)
      : lanes_(scalars.map([](const U256& k) { return Recoding(k); })) {}

  PackedDigit<u32> operator[](int position) const {
    return PackedDigit<u32>::of(lanes_.map([&](const Recoding& r) { return r[position]; }));
  }

 private:
  PerItem<Recoding> lanes_;
};

// The class that recodes a ScalarOf<G>.
template <class G, class Recoding>
using RecodingFor = std::conditional_t<IsPacked<G>, PackedRecoding<Recoding>, Recoding>;

// A value of the switch `fixed_digits` names OddDigits or PositiveDigits.
template <class Policy, class Order>
concept FixedDigitsPolicy = requires(U256 k) {
  { typename Policy::template Recoding<Order, 8>(k)[0] } -> std::same_as<SignedDigit>;
  { Policy::template Recoding<Order, 8>::is_signed } -> std::convertible_to<bool>;
};

struct FixedDigits::positive {
  template <class Order, int Window>
  using Recoding = PositiveDigits<Order, Window>;
};

struct FixedDigits::signed_ {
  template <class Order, int Window>
  using Recoding = OddDigits<Order, Window>;
};

}  // namespace gapsbench
