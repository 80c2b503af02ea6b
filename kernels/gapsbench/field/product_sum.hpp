// Defines a signed sum of products in a prime field, which is reduced only once, at the end. Adding
// two sums is a plain carry chain, without a comparison with the modulus m. The caller must keep
// every sum within 2^518 of zero, which for SM9 is over 100 m^2.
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

 public:
  static constexpr bool in_registers = F::in_registers;

  ProductSum() = default;

  GB_INLINE static ProductSum product(const F& a, const F& b) {
    record(FieldEvent::product);
    return ProductSum(Limbs<Config>::product(a.limbs, b.limbs).template slice<17>());
  }

  template <int Count>
  GB_INLINE static ProductSum dot(const F (&a)[Count], const F (&b)[Count]) {
    U256 x[Count];
    U256 y[Count];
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

  // Adding a reduced element means adding its product with 2^256, so only the high half changes.
  GB_INLINE ProductSum operator+(const F& b) const {
    UInt<9> high = limbs_.template slice<9, 8>();
    L::add(high, b.limbs.template slice<9>());
    return with_high(high);
  }

  GB_INLINE ProductSum operator-(const F& b) const {
    UInt<9> high = limbs_.template slice<9, 8>();
    L::sub(high, b.limbs.template slice<9>());
    return with_high(high);
  }

  GB_INLINE ProductSum twice() const {
    record(FieldEvent::addition);
    U544 r;
    repeat<17>([&](int i) GB_LAMBDA { r[i] = limbs_[i] << 1 | (i > 0 ? limbs_[i - 1] >> 31 : 0); });
    return ProductSum(r);
  }

  GB_INLINE F reduce() const {
    GB_EXPECT(is_within_bound());
    record(FieldEvent::reduction);
    record(FieldEvent::extra_row);
    U256 r = L::template reduce<Modulus>(limbs_);
    correct_negative<Modulus, Config>(-(r[7] >> 31), r);
    return {r};
  }

 private:
  GB_INLINE explicit ProductSum(const U544& limbs) : limbs_(limbs) {}
  GB_INLINE static void record(FieldEvent event) {
    OperationCounter<Modulus, Config>::record(event);
  }

  // Whether the sum is within 2^518 of zero, which is what the reduction needs.
  GB_INLINE bool is_within_bound() const { return limbs_[16] + 64 < 128; }

  GB_INLINE ProductSum with_high(const UInt<9>& high) const {
    record(FieldEvent::addition);
    ProductSum r = *this;
    repeat<9>([&](int i) GB_LAMBDA { r.limbs_[8 + i] = high[i]; });
    return r;
  }

  U544 limbs_;
};

}  // namespace gapsbench
