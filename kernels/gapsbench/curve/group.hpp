// Specifies the group interface that scalar multiplication is written against, and implements it
// for curve points. GT has the same interface (gt.hpp), where `add` multiplies and `twice`
// squares.
//
//   Element                 the form of intermediate results
//   Entry                   the form of inputs, outputs and tables: cheaper to store and to add
//   lift(a), to_entry(a)    convert to an Element, and back
//   twice(a), add(a, b)     work in place; b is an Element or an Entry
//   negated_if(flag, a)     returns -a or a, without a branch
//   to_entries(in, out, n)  converts n Elements, of which either all or none must be the identity
//   identity()              returns the neutral Element
//   multiplicative          is true for GT
//
// A group that scalars act on also names its Order. For GLV and GLS, it has an endomorphism(a) and
// the Lattice of decomposition.hpp.
#pragma once

#include "gapsbench/curve/formulas/complete.hpp"
#include "gapsbench/field/block_inverse.hpp"

namespace gapsbench {

// A value of the switch `addition` adds an affine or a Jacobian point to a Jacobian one, and says
// whether it `branches` on special points.
template <class Policy, class F>
concept AdditionPolicy = requires(Jacobian<F> p, Affine<F> q) {
  { Policy::add(p, q) } -> std::same_as<Jacobian<F>>;
  { Policy::add(p, p) } -> std::same_as<Jacobian<F>>;
  { Policy::branches } -> std::convertible_to<bool>;
};

struct Addition::branching {
  static constexpr bool branches = true;

  template <class F>
  GB_INLINE static Jacobian<F> add(const Jacobian<F>& p, const Affine<F>& q) {
    return add_affine<F>(p, q);
  }

  template <class F>
  GB_INLINE static Jacobian<F> add(const Jacobian<F>& p, const Jacobian<F>& q) {
    return add_points<F>(p, q);
  }
};

struct Addition::complete {
  static constexpr bool branches = false;

  template <class F, class Point>
  GB_INLINE static Jacobian<F> add(const Jacobian<F>& p, const Point& q) {
    return complete_add<F>(p, q);
  }
};

template <class F>
struct CurveGroup {
  GB_POLICY(AdditionPolicy, typename F::Config::addition, F);

  using Config = typename F::Config;
  using Element = Jacobian<F>;
  using Entry = Affine<F>;
  static constexpr bool multiplicative = false;

  GB_INLINE static Element identity() { return {}; }
  GB_INLINE static Element lift(const Entry& p) { return Element::from(p); }
  GB_INLINE static Element lift(const Element& p) { return p; }

  template <Inverting How = Inverting::alone>
  GB_INLINE static Entry to_entry(const Element& p) {
    return p.to_affine(p.z.template inverse<How>());
  }

  GB_INLINE static void twice(Element& p) { p = double_point<F>(p); }
  GB_INLINE static void add(Element& p, const Entry& q) { p = Config::addition::add(p, q); }
  GB_INLINE static void add(Element& p, const Element& q) { p = Config::addition::add(p, q); }

  template <class Point>
  GB_INLINE static Point negated_if(Flag<F> negate, Point p) {
    p.y = select(negate, -p.y, p.y);
    return p;
  }

  // Uses Montgomery's trick, so that all points share one inversion.
  template <Inverting How = Inverting::alone>
  GB_INLINE static void to_entries(const Element* in, Entry* out, int count) {
    to_common_z<true, How>(in, out, count);
  }

  // Stores the x and y that the points have for a common z, and returns that z. It is the product
  // of theirs, or 1 if Inverted. Until out[i] is converted, its x holds the product of the z before
  // it.
  template <bool Inverted, Inverting How = Inverting::alone>
  GB_CALL static F to_common_z(const Element* in, Entry* out, int count) {
    F product = in[0].z;
    GB_ROLLED
    for (int i = 1; i < count; ++i) {
      GB_EXPECT(in[i].is_infinity() == in[0].is_infinity());
      out[i].x = product;
      product = F::multiply_cold(product, in[i].z);
    }
    F scale = F::one();
    if constexpr (Inverted) scale = product.template inverse<How>();
    GB_ROLLED
    for (int i = count - 1; i > 0; --i) {
      out[i] = in[i].to_affine(F::multiply_cold(scale, out[i].x));
      scale = F::multiply_cold(scale, in[i].z);
    }
    out[0] = in[0].to_affine(scale);
    return Inverted ? F::one() : product;
  }
};

}  // namespace gapsbench
