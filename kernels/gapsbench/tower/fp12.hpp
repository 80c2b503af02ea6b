// Implements Fq12 = Fq6[w] / (w^2 - v).
//
// An element would take 96 or 144 registers, so it lives on the stack, and operations work in
// place. An operand may be the element itself.
#pragma once

#include "gapsbench/tower/fp6.hpp"
#include "gapsbench/tower/frobenius.hpp"

namespace gapsbench {

template <class F2>
struct Fp12 {
  using Config = typename F2::Config;
  using Curve = typename F2::Curve;
  using F6 = Fp6<F2>;

  // The coefficients in the order that the curve's standard has. wK is the coefficient of w^K.
  struct BytesOverFq4 {
    typename F2::Bytes w5, w2, w4, w1, w3, w0;
  };
  struct BytesOverFq6 {
    typename F2::Bytes w5, w3, w1, w4, w2, w0;
  };
  using Bytes =
      std::conditional_t<Curve::gt_order == GtOrder::over_fq4, BytesOverFq4, BytesOverFq6>;

  F6 c0, c1;

  GB_INLINE static Fp12 one() { return {F6::one(), {}}; }

  GB_CALL static Fp12 decode(const Bytes& b) {
    return {{F2::decode(b.w0), F2::decode(b.w2), F2::decode(b.w4)},
            {F2::decode(b.w1), F2::decode(b.w3), F2::decode(b.w5)}};
  }

  GB_INLINE Bytes encode() const {
    Bytes b;
    b.w5 = c1.c2.encode();
    b.w2 = c0.c1.encode();
    b.w4 = c0.c2.encode();
    b.w1 = c1.c0.encode();
    b.w3 = c1.c1.encode();
    b.w0 = c0.c0.encode();
    return b;
  }

  // The coefficient of w^K.
  template <int K>
  GB_INLINE F2& coefficient() {
    F6& half = K % 2 == 0 ? c0 : c1;
    F2& upper = K < 4 ? half.c1 : half.c2;
    return K < 2 ? half.c0 : upper;
  }

  // Lets code for one lane and for a team (Fp12Team) get the complete element in the same way.
  GB_INLINE const Fp12& whole() const { return *this; }

  GB_INLINE Flag<F2> operator==(const Fp12& b) const { return both(c0 == b.c0, c1 == b.c1); }
  GB_INLINE Fp12 operator+(const Fp12& b) const { return {c0 + b.c0, c1 + b.c1}; }

  // Multiplies by Karatsuba's method, with 18 products in Fq2.
  //
  // Keep the cross term in c1, not in a local variable, which would hold 48 registers across calls.
  // This avoids a suspected miscompile, which has no reproducer: with unroll=off and a limit of 168
  // registers, the code of ptxas 13.0 copied two limbs out of a call's result registers only after
  // a later call had overwritten them.
  GB_CALL void operator*=(const Fp12& b) {
    const F6 v1 = c1 * b.c1;
    c1 = (c0 + c1) * (b.c0 + b.c1) - v1;
    const F6 v0 = c0 * b.c0;
    c0 = v0.plus_v(v1);
    c1 = c1 - v0;
  }

  // Squares by the complex method, with 12 Fq2 products.
  GB_CALL void square() {
    const F6 mixed = (c0 + c1) * c0.plus_v(c1);
    const F6 v = c0 * c1;
    c0 = (mixed - v).minus_v(v);
    c1 = v.twice();
  }

  // Raises to the power q^6, which inverts an element of the cyclotomic subgroup.
  GB_CALL void conjugate() { c1 = -c1; }

  GB_INLINE Fp12 conjugated_if(Flag<F2> flag) const {
    const F6 odd = c1;
    return {c0, select(flag, -odd, odd)};
  }

  // Sets the element to 1 if `flag` is true. Callers must not write this as a branch at the end of
  // a called function: ptxas 13.0 can let the lanes that skip the branch return, and make the
  // others wait for the whole warp. That hung a warp which had both finite and infinite points.
  // tests/miscompiles/wait_after_return.cu shows it in the SASS, and a test looks for it in ours.
  GB_CALL void set_one_if(Flag<F2> flag) {
    c0 = select(flag, F6::one(), c0);
    c1 = select(flag, F6{}, c1);
  }

  GB_CALL void invert() {
    const F6 scale = c0.square().minus_v(c1.square()).inverse();
    c0 = c0 * scale;
    c1 = -(c1 * scale);
  }

  // Raises to the power q^Power.
  template <int Power = 1>
  GB_CALL void frobenius() {
    c0.c0 = frobenius_coefficient<Power, 0>(c0.c0);
    c1.c0 = frobenius_coefficient<Power, 1>(c1.c0);
    c0.c1 = frobenius_coefficient<Power, 2>(c0.c1);
    c1.c1 = frobenius_coefficient<Power, 3>(c1.c1);
    c0.c2 = frobenius_coefficient<Power, 4>(c0.c2);
    c1.c2 = frobenius_coefficient<Power, 5>(c1.c2);
  }
};

template <class Curve, class Config>
using Fq12 = Fp12<Fq2<Curve, Config>>;

}  // namespace gapsbench
