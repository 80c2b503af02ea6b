// Tests whether an untrusted value belongs to its group. With `addition=complete`, no test branches
// on the value.
//
// On a pairing curve, each test asks whether an endomorphism acts on the value as it does on the
// group (Scott, "A note on group membership tests", 2021; Dai, Lin, Zhao and Zhou, "Fast subgroup
// membership testings", 2022). The tests are sound for every t, by one argument. The endomorphism
// is a root of a cyclotomic polynomial, of x^2 + x + 1 for G1 and of x^4 - x^2 + 1 for G2 and GT.
// Each test is a polynomial in it whose resultant with that one is N, so that a value which passes
// has an order that divides N.
#pragma once

#include "gapsbench/base/digits.hpp"
#include "gapsbench/curve/pairing_groups.hpp"

namespace gapsbench {

template <class Curve>
struct DigitsOfT {
  static constexpr Digits value = signed_digits(in_t<Curve>({1, 0}).magnitude());
};

// Returns [|t|]p, for an Entry or an Element p of the group G.
template <class G, class Point>
GB_CALL typename G::Element times_magnitude_of_t(const Point& p) {
  typename G::Element sum = G::lift(p);
  walk_digits<DigitsOfT<typename G::Curve>, false>([&](int digit) GB_LAMBDA {
    G::twice(sum);
    if (digit > 0) G::add(sum, p);
    if (digit < 0) G::add(sum, G::negated_if(true, p));
  });
  return sum;
}

// Whether a is finite and equals b.
template <class F>
GB_INLINE bool is_same(const Jacobian<F>& a, const Affine<F>& b) {
  const F zz = F::multiply_cold(a.z, a.z);
  const bool same_y = a.y == F::multiply_cold(b.y, F::multiply_cold(zz, a.z));
  return both(!a.is_infinity(), both(a.x == F::multiply_cold(b.x, zz), same_y));
}

template <class F2>
GB_INLINE bool is_same(const Fp12<F2>& a, const Fp12<F2>& b) {
  return a == b;
}

// Applies the Frobenius map psi to a point of the twist, or to an element of Fq12.
template <class F2>
GB_INLINE void apply_frobenius(Jacobian<F2>& p) {
  const Affine<F2> image = twisted_frobenius<1>(Affine<F2>{p.x, p.y});
  p = {image.x, image.y, p.z.conjugate()};
}

template <class F2>
GB_INLINE void apply_frobenius(Fp12<F2>& f) {
  f.frobenius();
}

// Whether psi acts on p as it does on G2 and GT. On a BLS12 curve that is psi = t, and on a BN
// curve it is t (2 psi^3 - psi^2 - psi - 1) = 1.
template <class G>
GB_INLINE bool has_frobenius_eigenvalue(const typename G::Entry& p) {
  constexpr bool t_is_negative = G::Curve::t < 0;
  const auto multiple = times_magnitude_of_t<G>(p);
  if constexpr (is_bn<typename G::Curve>) {
    auto sum = G::negated_if(true, multiple);
    G::twice(sum);
    repeat<3, false>([&](int /*round*/) GB_LAMBDA {
      apply_frobenius(sum);
      G::add(sum, multiple);
    });
    return is_same(sum, G::negated_if(!t_is_negative, p));
  } else {
    return is_same(multiple, G::negated_if(t_is_negative, G::endomorphism(p)));
  }
}

template <class G>
concept OverFq = std::is_same_v<typename G::F, Fq<typename G::Curve, typename G::Config>>;

// Whether the group of points G is its whole curve: SM2's, P-256, or G1 of a BN curve.
template <class G>
concept WholeCurve = !requires { typename G::Curve; } || (is_bn<typename G::Curve> && OverFq<G>);

// Whether p, a finite point of the curve or the twist whose y is not zero, lies in G.
template <class G, class F>
GB_INLINE bool is_in_subgroup(const Affine<F>& p) {
  if constexpr (WholeCurve<G>) {
    return true;
  } else if constexpr (!OverFq<G>) {
    return has_frobenius_eigenvalue<G>(p);
  } else {  // The square of G1's endomorphism multiplies by -t^2.
    return is_same(times_magnitude_of_t<G>(times_magnitude_of_t<G>(p)),
                   G::negated_if(true, G::endomorphism(G::endomorphism(p))));
  }
}

// Whether p is infinity, or lies on the curve and is not of order two. The point formulas would
// take a point of order two, whose y is zero, for infinity.
template <class G, class F>
GB_INLINE bool is_usable_point(const Affine<F>& p) {
  return either(both(p.y.is_zero(), p.x.is_zero()), both(!p.y.is_zero(), is_on_curve<G>(p)));
}

// Infinity is a member.
template <class G, class F>
GB_INLINE bool is_member(const Affine<F>& p) {
  return both(is_usable_point<G>(p), either(p.is_infinity(), is_in_subgroup<G>(p)));
}

// The arithmetic of GT is right only in the cyclotomic subgroup, whose elements are those other
// than zero with f^(q^4) f = f^(q^2).
template <class G, class F2>
GB_INLINE bool is_member(const Fp12<F2>& f) {
  Fp12<F2> image = f;
  image.template frobenius<2>();
  Fp12<F2> product = image;
  product.template frobenius<2>();
  product *= f;
  const bool is_cyclotomic = both(product == image, !(f == Fp12<F2>{}));
  return both(is_cyclotomic, has_frobenius_eigenvalue<G>(f));
}

// Whether every number in the bytes of a point or a field element is below the curve's prime q.
template <class Curve, class Bytes>
GB_INLINE bool is_canonical(const Bytes& bytes) {
  using Number = BigEndian<limb_count<BaseModulus<Curve>>>;
  constexpr auto q = BaseModulus<Curve>::value;
  bool below = true;
  repeat<sizeof(Bytes) / sizeof(Number), false>([&](int i) GB_LAMBDA {
    below = both(below, reinterpret_cast<const Number*>(&bytes)[i].decode() < q);
  });
  return below;
}

}  // namespace gapsbench
