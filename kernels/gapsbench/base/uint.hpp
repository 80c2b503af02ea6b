// Defines fixed-width integers in plain C++, for constants and scalars. Field elements use the
// faster arithmetic of field/limbs.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gapsbench/base/secrets.hpp"

namespace gapsbench {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i128 = __int128;
using u128 = unsigned __int128;

// An integer of N 32-bit limbs, least significant first. Arithmetic wraps around, so the type also
// serves for signed numbers in two's complement.
template <int N>
struct alignas(N % 4 == 0 ? 16 : 4) UInt {
  u32 limb[N];

  GB_INLINE constexpr u32& operator[](int i) { return limb[i]; }
  GB_INLINE constexpr const u32& operator[](int i) const { return limb[i]; }

  GB_INLINE static constexpr UInt from(u64 value) {
    UInt r{};
    r[0] = static_cast<u32>(value);
    r[1] = static_cast<u32>(value >> 32);
    return r;
  }

  static constexpr UInt from_signed(i128 value) {
    UInt r{};
    for (int i = 0; i < N; ++i, value >>= 32) r[i] = static_cast<u32>(value);
    return r;
  }

  // Returns Count limbs, starting with limb First. Limbs past the end read as zero.
  template <int Count, int First = 0>
  GB_INLINE constexpr UInt<Count> slice() const {
    UInt<Count> r{};
    for (int i = 0; i < Count && First + i < N; ++i) r[i] = limb[First + i];
    return r;
  }

  GB_INLINE constexpr u32 bit(int i) const { return (limb[i / 32] >> (i % 32)) & 1; }

  // Returns `count` bits, at most 31, starting with bit `first`. Bits past the end read as zero.
  GB_INLINE constexpr u32 bits(int first, int count) const {
    const int i = first / 32;
    const u64 low = i < N ? limb[i] : 0;
    const u64 high = i + 1 < N ? limb[i + 1] : 0;
    return static_cast<u32>((high << 32 | low) >> (first % 32)) & ((1U << count) - 1);
  }

  GB_INLINE constexpr int bit_length() const {
    int length = 32 * N;
    while (length > 0 && bit(length - 1) == 0) --length;
    return length;
  }

  GB_INLINE constexpr bool is_negative() const { return (limb[N - 1] >> 31) != 0; }

  GB_INLINE constexpr UInt magnitude() const { return is_negative() ? -*this : *this; }

  GB_INLINE constexpr bool is_zero() const {
    u32 any = 0;
    for (int i = 0; i < N; ++i) any |= limb[i];
    return any == 0;
  }

  GB_INLINE friend constexpr UInt operator^(UInt a, const UInt& b) {
    for (int i = 0; i < N; ++i) a[i] ^= b[i];
    return a;
  }

  GB_INLINE friend constexpr bool operator==(const UInt& a, const UInt& b) {
    return (a ^ b).is_zero();
  }

  GB_INLINE friend constexpr bool operator<(const UInt& a, const UInt& b) {
    u64 borrow = 0;
    for (int i = 0; i < N; ++i) borrow = (u64{a[i]} - b[i] - borrow) >> 63;
    return borrow != 0;
  }

  GB_INLINE friend constexpr UInt operator+(UInt a, const UInt& b) {
    u64 sum = 0;
    for (int i = 0; i < N; ++i) {
      sum = (sum >> 32) + a[i] + b[i];
      a[i] = static_cast<u32>(sum);
    }
    return a;
  }

  GB_INLINE friend constexpr UInt operator-(UInt a, const UInt& b) {
    u64 difference = 0;
    for (int i = 0; i < N; ++i) {
      difference = u64{a[i]} - b[i] - (difference >> 63);
      a[i] = static_cast<u32>(difference);
    }
    return a;
  }

  GB_INLINE constexpr UInt operator-() const { return UInt{} - *this; }

  GB_INLINE friend constexpr UInt operator*(const UInt& a, const UInt& b) {
    UInt r{};
    for (int i = 0; i < N; ++i) {
      u64 sum = 0;
      for (int j = 0; i + j < N; ++j) {
        sum = (sum >> 32) + u64{a.limb[i]} * b.limb[j] + r.limb[i + j];
        r.limb[i + j] = static_cast<u32>(sum);
      }
    }
    return r;
  }

  GB_INLINE constexpr UInt half() const {
    UInt r{};
    for (int i = 0; i < N; ++i) r[i] = limb[i] >> 1 | (i + 1 < N ? limb[i + 1] << 31 : 0);
    return r;
  }

  // Returns a if `first` is true, and b otherwise, without a branch. With `?:`, nvcc too may
  // compute an operand only where it is chosen, and branch around that.
  GB_INLINE friend UInt select(bool first, const UInt& a, const UInt& b) {
    const u32 mask = mask_of(first);
    UInt r{};
    for (int i = 0; i < N; ++i) r[i] = b[i] ^ (mask & (a[i] ^ b[i]));
    return r;
  }
};

using U256 = UInt<8>;
using U512 = UInt<16>;

// Parses up to 8 N lower-case hexadecimal digits.
template <int N = 8>
constexpr UInt<N> from_hex(std::string_view digits) {
  UInt<N> r{};
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const char c = digits[digits.size() - 1 - i];
    r.limb[i / 8] |= static_cast<u32>(c <= '9' ? c - '0' : c - 'a' + 10) << (4 * (i % 8));
  }
  return r;
}

template <int N>
struct Division {
  UInt<N> quotient, remainder;
};

// Divides by long division, which is meant for constants. The divisor must be nonzero. Each step
// estimates about 30 bits of the quotient from the leading bits, and never too high. Finding one
// bit at a time would cost the compiler seconds in each unit.
template <int N>
constexpr Division<N> divide(const UInt<N>& dividend, const UInt<N>& divisor) {
  const int length = divisor.bit_length();
  const int dropped = length > 31 ? length - 31 : 0;
  const u64 divisor_top = u64{divisor.bits(dropped, 31)} + (dropped > 0 ? 1 : 0);  // Rounded up.
  Division<N> d{{}, dividend};
  while (!(d.remainder < divisor)) {
    const int excess = d.remainder.bit_length() - length;
    const int shift = excess > 30 ? excess - 30 : 0;
    const u64 remainder_top = u64{d.remainder.bits(dropped + shift + 31, 31)} << 31 |
                              d.remainder.bits(dropped + shift, 31);
    const u64 estimate = remainder_top > divisor_top ? remainder_top / divisor_top : 1;
    const u64 aligned = estimate << (shift % 32);
    UInt<N> step{};
    step[shift / 32] = static_cast<u32>(aligned);
    if (shift / 32 + 1 < N) step[shift / 32 + 1] = static_cast<u32>(aligned >> 32);
    d.quotient = d.quotient + step;
    d.remainder = d.remainder - step * divisor;
  }
  return d;
}

}  // namespace gapsbench
