// Implements a prime field and its sums of products for a pack, with the interfaces of fp.hpp and
// product_sum.hpp. Each element stands for eight, which are fully reduced.
#pragma once

#include <cstring>

#include "gapsbench/field/packed/packed_limbs.hpp"
#include "gapsbench/field/product_sum.hpp"

namespace gapsbench {

// So many times m^2 is less than 4 m R.
template <class Modulus>
inline constexpr u64 packed_capacity =
    u64{60} << (ifma_bits * packed_limb_count<Modulus> - Modulus::value.bit_length() - 4);

// The products of a sum must stay within `capacity` m^2 of zero, and two elements may be added to
// them. fits_packs bounds their number.
template <class Modulus, class Switches>
class ProductSum<Fp<Modulus, InPack<Switches>>> {
  using F = Fp<Modulus, InPack<Switches>>;
  using L = PackedLimbs<Modulus, VectorOf<Switches>>;
  static constexpr int n = L::n;

 public:
  static constexpr bool in_registers = false;
  static constexpr u64 capacity = packed_capacity<Modulus>;

  ProductSum() = default;

  GB_INLINE static ProductSum product(const F& a, const F& b) { return ProductSum{}.plus(a, b); }

  GB_INLINE static ProductSum square(const F& a) {
    ProductSum r;
    r.columns_ = L::square(a.limbs_);
    return r;
  }

  template <int Count>
  GB_INLINE static ProductSum dot(const F (&a)[Count], const F (&b)[Count]) {
    ProductSum r{};
    repeat<Count>([&](int i) GB_LAMBDA { r = r.plus(a[i], b[i]); });
    return r;
  }

  GB_INLINE ProductSum operator+(const ProductSum& b) const {
    return each([&](int i) GB_LAMBDA { return columns_[i] + b.columns_[i]; });
  }
  GB_INLINE ProductSum operator-(const ProductSum& b) const {
    return each([&](int i) GB_LAMBDA { return columns_[i] - b.columns_[i]; });
  }
  GB_INLINE ProductSum operator+(const F& b) const {
    return each([&](int i)
                    GB_LAMBDA { return i < n ? columns_[i] : columns_[i] + b.limbs_[i - n]; });
  }
  GB_INLINE ProductSum operator-(const F& b) const {
    return each([&](int i)
                    GB_LAMBDA { return i < n ? columns_[i] : columns_[i] - b.limbs_[i - n]; });
  }
  GB_INLINE ProductSum operator-() const { return ProductSum{} - *this; }
  GB_INLINE ProductSum twice() const { return *this + *this; }

  GB_INLINE F reduce() const { return F(L::reduced_from_few(L::over_r(columns_))); }

  // This is cheaper than reduce(), but needs a sum from 0 to m R, such as one product.
  GB_INLINE F reduce_product() const { return F(L::reduced_once(L::over_r(columns_))); }

 private:
  GB_INLINE ProductSum plus(const F& a, const F& b) const {
    ProductSum r = *this;
    L::add_product(r.columns_, a.limbs_, b.limbs_);
    return r;
  }

  template <class Column>
  GB_INLINE static ProductSum each(const Column& column) {
    ProductSum r;
    repeat<2 * n>([&](int i) GB_LAMBDA { r.columns_[i] = column(i); });
    return r;
  }

  typename L::Columns columns_;
};

template <class Modulus, class Switches>
struct Fp<Modulus, InPack<Switches>> {
 private:
  using V = VectorOf<Switches>;
  using L = PackedLimbs<Modulus, V>;
  using Number = typename L::Number;

 public:
  using Config = InPack<Switches>;
  using Prime = Modulus;
  using Single = Fp<Modulus, Switches>;
  using Integer = typename Single::Integer;
  using Bytes = typename Single::Bytes;
  using Constants = typename Single::Constants;
  using Wide = ProductSum<Fp>;
  static constexpr bool in_registers = false;
  static constexpr bool has_room_for_sums = true;

  Fp() = default;

  // Puts the element that has these limbs as a Single into every lane.
  GB_CALL explicit Fp(const Integer& limbs) {
    *this = each([&](int i) GB_LAMBDA { return V::all(packed_limb(limbs, i)); }) *
            Fp(L::template constant<PowerOfTwo<2 * r_bits - single_r_bits>>());
  }

  GB_CALL static Fp gather(const PerItem<const Single*>& singles) {
    V words[word_count];
    repeat<word_count>([&](int w) GB_LAMBDA {
      PerItem<u64> lanes;
      repeat<pack_lanes>([&](int lane) GB_LAMBDA {
        std::memcpy(&lanes.of[lane], &singles.of[lane]->limbs[2 * w], sizeof(u64));
      });
      words[w] = V::of(lanes);
    });
    const Fp split = each([&](auto i) GB_LAMBDA {
      constexpr int word = i * ifma_bits / 64;
      constexpr int first = i * ifma_bits % 64;
      constexpr int bits = std::min(64 - first, ifma_bits);
      const V low = (words[word] >> first) & V::all((u64{1} << bits) - 1);
      if constexpr (bits == ifma_bits || word + 1 == word_count) {
        return low;
      } else {
        return low | ((words[word + 1] << bits) & V::all(ifma_mask));
      }
    });
    return split * Fp(L::template constant<PowerOfTwo<2 * r_bits - single_r_bits>>());
  }

  GB_CALL PerItem<Single> scatter() const {
    const Fp scaled = *this * Fp(L::template constant<PowerOfTwo<single_r_bits>>());
    V words[word_count + 1]{};
    repeat<L::n>([&](int i) GB_LAMBDA {
      const int word = i * ifma_bits / 64;
      const int first = i * ifma_bits % 64;
      words[word] = words[word] | (scaled.limbs_[i] << first);
      if (first > 0) words[word + 1] = scaled.limbs_[i] >> (64 - first);
    });
    PerItem<Single> singles;
    for (int w = 0; w < word_count; ++w) {
      const PerItem<u64> lanes = words[w].lanes();
      for (int lane = 0; lane < pack_lanes; ++lane) {
        std::memcpy(&singles.of[lane].limbs[2 * w], &lanes.of[lane], sizeof(u64));
      }
    }
    return singles;
  }

  GB_INLINE static Fp one() { return Fp(L::template constant<PowerOfTwo<r_bits>>()); }

  GB_INLINE LaneMask is_zero() const {
    V any = limbs_[0];
    repeat<L::n - 1>([&](int i) GB_LAMBDA { any = any | limbs_[i + 1]; });
    return any.is_zero();
  }

  GB_INLINE LaneMask operator==(const Fp& b) const { return raw_difference(*this, b).is_zero(); }

  GB_INLINE friend Fp select(LaneMask first, const Fp& a, const Fp& b) {
    return each([&](int i) GB_LAMBDA { return V::select(first, a.limbs_[i], b.limbs_[i]); });
  }

  GB_CALL Fp operator+(const Fp& b) const { return Fp(L::reduced_once(raw_sum(*this, b).limbs_)); }
  GB_CALL Fp operator-(const Fp& b) const {
    return Fp(L::reduced_if_negative(raw_difference(*this, b).limbs_));
  }
  GB_CALL Fp operator*(const Fp& b) const { return product(*this, b).reduce_product(); }
  GB_CALL Fp square() const { return wide_square(*this).reduce_product(); }
  GB_INLINE Fp operator-() const { return Fp{} - *this; }
  GB_INLINE Fp twice() const { return *this + *this; }

  GB_CALL Fp half() const {
    const Number even = L::plus_modulus_if((limbs_[0] << 63).is_negative(), limbs_);
    return Fp(L::carried(each([&](int i) GB_LAMBDA {
                           if (i + 1 == L::n) return even[i] >> 1;
                           return (even[i] >> 1) + ((even[i + 1] & V::all(1)) << (ifma_bits - 1));
                         }).limbs_));
  }

  template <Inverting /*How*/ = Inverting::alone>
  GB_CALL Fp inverse() const {
    PerItem<Single> singles = scatter();
    invert_together(singles.of, pack_lanes);
    return gather(singles.map([](const Single& x) { return &x; }));
  }

  GB_INLINE static Fp sum_as_factor(const Fp& a, const Fp& b) {
    return Fp(L::carried(raw_sum(a, b).limbs_));
  }

  GB_CALL static Fp product_difference(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
    return (product(a, b) - product(c, d)).reduce();
  }
  GB_CALL static Fp product_minus_square(const Fp& a, const Fp& b, const Fp& c) {
    return (product(a, b) - wide_square(c)).reduce();
  }

  GB_INLINE static Fp multiply_cold(const Fp& a, const Fp& b) { return a * b; }

  GB_INLINE static Wide product(const Fp& a, const Fp& b) { return Wide::product(a, b); }
  GB_INLINE static Wide wide_square(const Fp& a) { return Wide::square(a); }
  GB_INLINE static Wide difference(const Wide& a, const Wide& b) { return a - b; }
  GB_INLINE static Wide cross_term(const Fp& a0, const Fp& a1, const Fp& b0, const Fp& b1,
                                   const Wide& v0, const Wide& v1) {
    return product(sum_as_factor(a0, a1), sum_as_factor(b0, b1)) - v0 - v1;
  }

  template <bool /*OfProduct*/ = false>
  GB_INLINE static Fp reduce(const Wide& t) {
    return t.reduce();
  }

 private:
  friend Wide;

  // A Single has another R, so moving an element into or out of a pack takes a product.
  static constexpr int r_bits = ifma_bits * L::n;
  static constexpr int single_r_bits = 32 * limb_count<Modulus>;
  static constexpr int word_count = single_r_bits / 64;

  // 2^Exponent modulo m.
  template <int Exponent>
  struct PowerOfTwo {
    static_assert(Exponent >= single_r_bits);
    static constexpr Integer value = [] {
      Integer x = Constants::one;
      for (int i = single_r_bits; i < Exponent; ++i) x = Constants::add(x, x);
      return x;
    }();
  };

  GB_INLINE explicit Fp(const Number& limbs) : limbs_(limbs) {}

  template <class Limb>
  GB_INLINE static Fp each(const Limb& limb) {
    Fp r;
    repeat<L::n>([&](auto i) GB_LAMBDA { r.limbs_[i] = limb(i); });
    return r;
  }

  // These two neither carry nor reduce.
  GB_INLINE static Fp raw_sum(const Fp& a, const Fp& b) {
    return each([&](int i) GB_LAMBDA { return a.limbs_[i] + b.limbs_[i]; });
  }
  GB_INLINE static Fp raw_difference(const Fp& a, const Fp& b) {
    return each([&](int i) GB_LAMBDA { return a.limbs_[i] - b.limbs_[i]; });
  }

  Number limbs_;
};

}  // namespace gapsbench
