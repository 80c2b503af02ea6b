// Gives a pairing curve's group GT, the elements of order N in Fq12, the additive interface of
// group.hpp.
#pragma once

#include "gapsbench/curve/lattices.hpp"
#include "gapsbench/tower/cyclotomic.hpp"
#include "gapsbench/tower/fp12_team.hpp"

namespace gapsbench {

// A value of the switch `gt_square` squares a member of GT in place.
template <class Policy, class F12>
concept GtSquarePolicy = requires(F12 f) { Policy::square(f); };

struct GtSquare::plain {
  template <class F12>
  GB_INLINE static void square(F12& f) {
    f.square();
  }
};

struct GtSquare::cyclotomic {
  template <class F12>
  GB_INLINE static void square(F12& f) {
    cyclotomic_square(f);
  }
};

template <class OfCurve, class Switches, int Lanes = 1>
struct Gt {
  using Curve = OfCurve;
  using Config = Switches;
  using Element = Fq12On<Curve, Config, Lanes>;
  using Entry = Element;
  using Lattice = GlsLattice<Curve>;
  using Order = GroupOrder<Curve>;
  using ForPacks = Gt<Curve, InPack<Config>>;
  template <int TeamLanes>
  using OnTeam = Gt<Curve, Config, TeamLanes>;
  static constexpr bool multiplicative = true;

  GB_INLINE static Element identity() { return Element::one(); }
  GB_INLINE static Element lift(const Entry& f) { return f; }
  template <Inverting /*How*/ = Inverting::alone>
  GB_INLINE static Entry to_entry(const Element& f) {
    return f;
  }
  GB_INLINE static void add(Element& f, const Element& g) { f *= g; }

  GB_INLINE static void twice(Element& f) {
    GB_POLICY(GtSquarePolicy, typename Config::gt_square, Element);
    Config::gt_square::square(f);
  }

  GB_INLINE static Element negated_if(Flag<Element> negate, const Element& f) {
    return f.conjugated_if(negate);
  }

  GB_INLINE static Entry endomorphism(Entry f) {
    f.frobenius();
    return f;
  }

  GB_INLINE static void to_entries(const Element* in, Entry* out, int count) {
    GB_ROLLED
    for (int i = 0; i < count; ++i) out[i] = in[i];
  }
};

}  // namespace gapsbench
