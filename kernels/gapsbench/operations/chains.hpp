// Runs operations that are too short to time on their own as a chain: a loop in which each
// repetition, or link, takes the result of the one before.
#pragma once

#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

// Runs launch.links links on one or two operands. A Link has:
//
//   Operand                the type that is decoded from the input and encoded as the output
//   enter(x), leave(x)     convert an Operand to the form in which the loop computes, and back
//   apply(x), apply(x, y)  one link, which updates x in place
template <class Switches, class Link, int Arity>
struct Chain : Primitive {
  using Config = Switches;
  using Output = typename Link::Operand::Bytes;
  static constexpr int lanes = lanes_of<Link>;

  // The same chain in plain arithmetic, for a link that has such a version.
  template <class Fast = Link>
  using PlainTwin = Chain<Config, typename Fast::Plain, Arity>;

  struct Input {
    Output operand[Arity];
  };

  GB_INLINE static Output run(const Item<Chain>& item) {
    const Input& in = item.in;
    auto x = Link::enter(Link::Operand::decode(in.operand[0]));
    if constexpr (Arity == 1) {
      GB_ROLLED
      for (int i = 0; i < item.launch.links; ++i) Link::apply(x);
    } else {
      const auto y = Link::enter(Link::Operand::decode(in.operand[1]));
      GB_ROLLED
      for (int i = 0; i < item.launch.links; ++i) Link::apply(x, y);
    }
    return Link::leave(x).encode();
  }
};

// The base of the links that compute directly on their Operand.
template <class F>
struct FieldLink {
  using Operand = F;
  GB_INLINE static F enter(const F& x) { return x; }
  GB_INLINE static F leave(const F& x) { return x; }
};

template <class F>
struct Sum : FieldLink<F> {
  GB_INLINE static void apply(F& x, const F& y) { x = x + y; }
};

// Multiplies or squares. Fq12 does so in place, while the smaller fields return values.
template <class F>
struct Product : FieldLink<F> {
  static constexpr bool in_place = requires(F x) { x *= x; };

  GB_INLINE static void apply(F& x, const F& y) {
    if constexpr (in_place) {
      x *= y;
    } else {
      x = x * y;
    }
  }

  GB_INLINE static void apply(F& x) {
    if constexpr (in_place) {
      x.square();
    } else {
      x = x.square();
    }
  }
};

// Adds or doubles points. Both points are Jacobian, so the addition is the general one, not the
// mixed one.
template <class G>
struct PointLink {
  using Operand = typename G::Entry;
  using Value = typename G::Element;
  GB_INLINE static Value enter(const Operand& p) { return G::lift(p); }
  GB_INLINE static Operand leave(const Value& p) { return G::to_entry(p); }
  GB_INLINE static void apply(Value& p, const Value& q) { G::add(p, q); }
  GB_INLINE static void apply(Value& p) { G::twice(p); }
};

}  // namespace gapsbench
