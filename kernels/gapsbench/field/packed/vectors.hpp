// Wraps the AVX-512 instructions that packs use, on eight lanes of 64 bits. Each has a twin in
// plain C++, so that a processor without IFMA can test the same arithmetic.
#pragma once

#include "gapsbench/base/pack.hpp"

#if defined(__AVX512IFMA__) && !defined(__CUDACC__)
#include <immintrin.h>
#endif

namespace gapsbench {

using i64 = std::int64_t;

// IFMA multiplies the low 52 bits of two lanes.
inline constexpr int ifma_bits = 52;
inline constexpr u64 ifma_mask = (u64{1} << ifma_bits) - 1;

// The plain twins, which also say what each instruction does. Arithmetic wraps around.
class ModelVector {
 public:
  static ModelVector all(u64 value) {
    return each([&](int /*lane*/) { return value; });
  }
  static ModelVector of(const PerItem<u64>& values) {
    return each([&](int i) { return values.of[i]; });
  }
  PerItem<u64> lanes() const { return lane_; }

  ModelVector operator+(const ModelVector& b) const {
    return each([&](int i) { return at(i) + b.at(i); });
  }
  ModelVector operator-(const ModelVector& b) const {
    return each([&](int i) { return at(i) - b.at(i); });
  }
  ModelVector operator&(const ModelVector& b) const {
    return each([&](int i) { return at(i) & b.at(i); });
  }
  ModelVector operator|(const ModelVector& b) const {
    return each([&](int i) { return at(i) | b.at(i); });
  }
  ModelVector operator<<(unsigned bits) const {
    return each([&](int i) { return at(i) << bits; });
  }
  // Shifts in copies of the sign bit.
  ModelVector operator>>(unsigned bits) const {
    return each([&](int i) { return static_cast<u64>(static_cast<i64>(at(i)) >> bits); });
  }

  // These add the low or the high 52 bits of the product of the low 52 bits of a and b.
  ModelVector plus_low(const ModelVector& a, const ModelVector& b) const {
    return each([&](int i) { return at(i) + (a.at(i) * b.at(i) & ifma_mask); });
  }
  ModelVector plus_high(const ModelVector& a, const ModelVector& b) const {
    return each([&](int i) {
      const u128 product = u128{a.at(i) & ifma_mask} * (b.at(i) & ifma_mask);
      return at(i) + static_cast<u64>(product >> ifma_bits);
    });
  }

  LaneMask is_zero() const {
    return lane_.map([](u64 x) { return x == 0; });
  }
  LaneMask is_negative() const {
    return lane_.map([](u64 x) { return static_cast<i64>(x) < 0; });
  }

  static ModelVector select(LaneMask first, const ModelVector& a, const ModelVector& b) {
    return each([&](int i) { return (first.bits >> i & 1) != 0 ? a.at(i) : b.at(i); });
  }

  // Each lane reads the entry that the low four bits of its value name.
  ModelVector index_into(const u64 (&table)[16]) const {
    return each([&](int i) { return table[at(i) % 16]; });
  }

 private:
  template <class Function>
  __attribute__((noinline)) static ModelVector each(const Function& function) {
    ModelVector r;
    for (int i = 0; i < pack_lanes; ++i) r.lane_.of[i] = function(i);
    return r;
  }

  u64 at(int lane) const { return lane_.of[lane]; }

  PerItem<u64> lane_;
};

#if defined(__AVX512IFMA__) && !defined(__CUDACC__)
// NOLINTBEGIN(portability-simd-intrinsics)
class IfmaVector {
 public:
  IfmaVector() = default;

  GB_INLINE static IfmaVector all(u64 value) { return IfmaVector(Words{} + value); }
  GB_INLINE static IfmaVector of(const PerItem<u64>& values) {
    const auto& x = values.of;
    return IfmaVector(Words{x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]});
  }
  GB_INLINE PerItem<u64> lanes() const { return __builtin_bit_cast(PerItem<u64>, words_); }

  GB_INLINE IfmaVector operator+(IfmaVector b) const { return IfmaVector(words_ + b.words_); }
  GB_INLINE IfmaVector operator-(IfmaVector b) const { return IfmaVector(words_ - b.words_); }
  GB_INLINE IfmaVector operator&(IfmaVector b) const { return IfmaVector(words_ & b.words_); }
  GB_INLINE IfmaVector operator|(IfmaVector b) const { return IfmaVector(words_ | b.words_); }
  GB_INLINE IfmaVector operator<<(unsigned bits) const { return IfmaVector(words_ << bits); }
  GB_INLINE IfmaVector operator>>(unsigned bits) const { return IfmaVector(raw() >> bits); }

  GB_INLINE IfmaVector plus_low(IfmaVector a, IfmaVector b) const {
    return IfmaVector(_mm512_madd52lo_epu64(raw(), a.raw(), b.raw()));
  }
  GB_INLINE IfmaVector plus_high(IfmaVector a, IfmaVector b) const {
    return IfmaVector(_mm512_madd52hi_epu64(raw(), a.raw(), b.raw()));
  }

  GB_INLINE LaneMask is_zero() const { return {_mm512_testn_epi64_mask(raw(), raw())}; }
  GB_INLINE LaneMask is_negative() const { return {_mm512_cmplt_epi64_mask(raw(), __m512i{})}; }

  GB_INLINE static IfmaVector select(LaneMask first, IfmaVector a, IfmaVector b) {
    return IfmaVector(_mm512_mask_mov_epi64(b.raw(), first.bits, a.raw()));
  }

  GB_INLINE IfmaVector index_into(const u64 (&table)[16]) const {
    return IfmaVector(
        _mm512_permutex2var_epi64(_mm512_loadu_si512(table), raw(), _mm512_loadu_si512(table + 8)));
  }

 private:
  using Words = u64 __attribute__((vector_size(64)));

  GB_INLINE explicit IfmaVector(Words words) : words_(words) {}
  GB_INLINE explicit IfmaVector(__m512i words) : words_(reinterpret_cast<Words>(words)) {}
  GB_INLINE __m512i raw() const { return reinterpret_cast<__m512i>(words_); }

  Words words_;
};
// NOLINTEND(portability-simd-intrinsics)
#else
class IfmaVector;
#endif

template <class Config>
using VectorOf = std::conditional_t<Config::cpu_pack == CpuPack::model, ModelVector, IfmaVector>;

}  // namespace gapsbench
