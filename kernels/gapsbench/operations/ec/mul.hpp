// Defines variable-base and fixed-base scalar multiplication on SM2's curve and P-256, as stages.
#pragma once

#include "gapsbench/operations/ec/point_stages.hpp"

namespace gapsbench {

template <class G>
struct UnknownPointMul : Primitive {
  using Config = typename G::Config;
  using Term = UnknownTerm<G>;
  using Output = typename G::Entry::Bytes;
  using Scratch = typename Term::Scratch;

  struct Input {
    Output point;
    Bytes32 scalar;
  };

  struct State : PointSum<G> {
    typename G::Entry point;
    U256 v;
  };

  using Stages = std::tuple<PerItemStage, typename Term::template Stage<State>,
                            When<!Term::batched, Inversion<State, &State::z>>, PerItemStage>;
  static constexpr int steps = std::tuple_size_v<Stages>;
  static constexpr Cooperation cooperation(int step) {
    return step == 0 ? Term::cooperation : Cooperation::none;
  }

  GB_INLINE static void step(Index<0> /*multiply*/, const Item<UnknownPointMul>& item) {
    const auto point = G::Entry::decode(item.in.point);
    const U256 v = item.in.scalar.decode();
    if constexpr (Term::staged) {
      item.state.point = point;
      item.state.v = v;
    }
    item.state.set(Term::per_item(point, v, item.scratch));
  }

  GB_INLINE static void step(Index<3> /*encode*/, const Item<UnknownPointMul>& item) {
    item.out = item.state.affine().encode();
  }
};

template <class G>
struct FixedPointMul : Primitive {
  using Config = typename G::Config;
  using Term = KnownTerm<G>;
  using Input = Bytes32;
  using Output = typename G::Entry::Bytes;
  using Base = Output;
  using Table = typename Term::Table;

  struct State : PointSum<G> {
    U256 u;
  };

  using Stages = std::tuple<PerItemStage, typename Term::template Stage<State>,
                            When<!Term::batched, Inversion<State, &State::z>>, PerItemStage>;
  static constexpr int steps = std::tuple_size_v<Stages>;

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(G::Entry::decode(base), job);
  }

  GB_INLINE static void step(Index<0> /*multiply*/, const Item<FixedPointMul>& item) {
    const U256 u = item.in.decode();
    if constexpr (Term::staged) item.state.u = u;
    item.state.set(Term::per_item(item.table(), u));
  }

  GB_INLINE static void step(Index<3> /*encode*/, const Item<FixedPointMul>& item) {
    item.out = item.state.affine().encode();
  }
};

}  // namespace gapsbench
