// Keeps the table of a fixed base in GT on the algebraic torus T2 (Rubin and Silverberg, 2003).
//
// A nonzero x of Fq12 stands for x over its conjugate, so factors from Fq6 do not matter. An entry
// is therefore c + w for some c of Fq6: it has half the size, and a product with it takes two
// products in Fq6 for three. The way back to GT costs about as much as eight of those.
#pragma once

#include "gapsbench/curve/scalar_mul/fixed_base.hpp"
#include "gapsbench/tower/fp12.hpp"

namespace gapsbench {

// Gives the torus the part of group.hpp's interface that a table of windows needs. The identity is
// the one element that no Entry stands for.
template <class Gt>
struct Torus {
  using Config = typename Gt::Config;
  using Order = typename Gt::Order;
  using Element = typename Gt::Element;
  using Entry = typename Element::F6;

  GB_INLINE static Element identity() { return Element::one(); }
  GB_INLINE static Element lift(const Entry& c) { return {c, Entry::one()}; }
  GB_INLINE static Entry to_entry(const Element& x) { return x.c0 * x.c1.inverse(); }
  GB_INLINE static void twice(Element& x) { x.square(); }

  // c is a copy, so that it comes from the table in vectors, and not word by word.
  GB_INLINE static Entry negated_if(Flag<Entry> negate, Entry c) { return select(negate, -c, c); }

  GB_CALL static void add(Element& x, const Entry& c, bool lifted = false) {
    const Entry b = x.c1;  // If x has just been lifted, this is 1.
    x.c1 = (lifted ? c : b * c) + x.c0;
    x.c0 = (x.c0 * c).plus_v(b);
  }

  // Uses Montgomery's trick. Until out[i] is converted, it holds the product of the c1 before it.
  GB_CALL static void to_entries(const Element* in, Entry* out, int count) {
    Entry product = Entry::one();
    GB_ROLLED
    for (int i = 0; i < count; ++i) {
      out[i] = product;
      product = product * in[i].c1;
    }
    Entry inverse = product.inverse();
    GB_ROLLED
    for (int i = count - 1; i >= 0; --i) {
      out[i] = in[i].c0 * (inverse * out[i]);
      inverse = inverse * in[i].c1;
    }
  }

  // For g in GT, 1 + g over its conjugate is g.
  GB_INLINE static Entry compress(const Element& g) { return to_entry(g + Element::one()); }

  // For x = a + b w, that quotient is x^2 over the norm a^2 - b^2 v, or 1 + 2 b (b v + a w) / norm.
  GB_CALL static void expand(Element& x) {
    const Entry norm = (x.c0 * x.c0).minus_v(x.c1 * x.c1);
    const Entry inverse = norm.inverse();
    const Entry scale = x.c1.twice() * inverse;
    const Entry b = x.c1;
    x.c1 = x.c0 * scale;
    x.c0 = Entry::one().plus_v(b * scale);
  }
};

template <class Gt>
class TorusTable {
  using Element = typename Gt::Element;

 public:
  static constexpr int jobs = FixedBase<Torus<Gt>>::jobs;

  GB_INLINE void fill(const Element& g, int job) {
    table_.fill(Torus<Gt>::compress(g), job);
    if (job == 0) base_is_one_ = g == Element::one();
  }

  GB_INLINE Element multiply(const U256& k) const {
    Element power = table_.multiply(k);
    Torus<Gt>::expand(power);
    power.set_one_if(base_is_one_);
    return power;
  }

 private:
  FixedBase<Torus<Gt>> table_;
  bool base_is_one_;
};

}  // namespace gapsbench
