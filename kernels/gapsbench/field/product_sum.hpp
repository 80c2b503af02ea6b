// Defines a signed sum of products in a prime field, which is reduced only once, at the end. Adding
// two sums is a plain carry chain, without a comparison with the modulus m. The caller must keep
// the products of a sum within `capacity` m^2 of zero, and may add four elements to them. A factor
// may be any number that fits its limbs.
#pragma once

#include "gapsbench/field/fp.hpp"
#include "gapsbench/field/limb_sums.hpp"

namespace gapsbench {

template <class F>
class ProductSum;

template <class Modulus, class Config>
class ProductSum<Fp<Modulus, Config>> {
  using F = Fp<Modulus, Config>;
  using L = LimbSums<Limbs<Config>>;
  static constexpr int n = limb_count<Modulus>;
  using Signed = UInt<2 * n + 1>;

 public:
  static constexpr bool in_registers = F::in_registers;
  static constexpr u64 capacity = u64{60} << spare_bits<Modulus>;

  ProductSum() = default;

  GB_INLINE static ProductSum product(const F& a, const F& b) {
    record(FieldEvent::product);
    return ProductSum(Limbs<Config>::product(a.limbs, b.limbs).template slice<2 * n + 1>());
  }

  template <int Count>
  GB_INLINE static ProductSum dot(const F (&a)[Count], const F (&b)[Count]) {
    UInt<n> x[Count];
    UInt<n> y[Count];
    repeat<Count>([&](int i) GB_LAMBDA {
      record(FieldEvent::product);
      x[i] = a[i].limbs;
      y[i] = b[i].limbs;
    });
    return ProductSum(L::dot(x, y));
  }

  GB_INLINE friend ProductSum operator+(ProductSum a, const ProductSum& b) {
    record(FieldEvent::addition);
    L::add(a.limbs_, b.limbs_);
    return a;
  }

  GB_INLINE friend ProductSum operator-(ProductSum a, const ProductSum& b) {
    record(FieldEvent::addition);
    L::sub(a.limbs_, b.limbs_);
    return a;
  }

  // Adding a reduced element means adding its product with R, so only the high half changes.
  GB_INLINE ProductSum operator+(const F& b) const {
    UInt<n + 1> high = limbs_.template slice<n + 1, n>();
    L::add(high, b.limbs.template slice<n + 1>());
    return with_high(high);
  }

  GB_INLINE ProductSum operator-(const F& b) const {
    UInt<n + 1> high = limbs_.template slice<n + 1, n>();
    L::sub(high, b.limbs.template slice<n + 1>());
    return with_high(high);
  }

  GB_INLINE friend ProductSum select(bool first, const ProductSum& a, const ProductSum& b) {
    return ProductSum(select(first, a.limbs_, b.limbs_));
  }

  GB_INLINE ProductSum operator-() const { return ProductSum{} - *this; }
  GB_INLINE ProductSum twice() const { return shifted_left<1>(); }

  template <int Bits>
  GB_INLINE ProductSum shifted_left() const {
    record(FieldEvent::addition);
    Signed r;
    repeat<2 * n + 1>([&](int i) GB_LAMBDA {
      r[i] = limbs_[i] << Bits | (i > 0 ? limbs_[i - 1] >> (32 - Bits) : 0);
    });
    return ProductSum(r);
  }

  GB_INLINE F reduce() const {
    GB_EXPECT(is_within_bound());
    record(FieldEvent::reduction);
    record(FieldEvent::extra_row);
    UInt<n> r = L::template reduce<Modulus>(limbs_);
    correct_negative<Modulus, Config>(-(r[n - 1] >> 31), r);
    return {r};
  }

 private:
  GB_INLINE explicit ProductSum(const Signed& limbs) : limbs_(limbs) {}
  GB_INLINE static void record(FieldEvent event) {
    OperationCounter<Modulus, Config>::record(event);
  }

  // Whether the sum is within the bound that limb_sums.hpp states for the reduction.
  GB_INLINE bool is_within_bound() const {
    return limbs_.magnitude().bit_length() <= 64 * n + 6 - spare_bits<Modulus>;
  }

  GB_INLINE ProductSum with_high(const UInt<n + 1>& high) const {
    record(FieldEvent::addition);
    ProductSum r = *this;
    repeat<n + 1>([&](int i) GB_LAMBDA { r.limbs_[n + i] = high[i]; });
    return r;
  }

  Signed limbs_;
};

}  // namespace gapsbench
