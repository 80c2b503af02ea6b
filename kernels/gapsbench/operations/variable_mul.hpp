// Defines scalar multiplication in G1 or G2, and exponentiation in GT, with a different base for
// every item.
#pragma once

#include "gapsbench/curve/scalar_mul/variable_base.hpp"
#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

// Whether a team can run the multiplication. That needs GT, and a table small enough for the stack,
// since a team has no scratch space.
template <class G>
inline constexpr bool fits_teams = G::multiplicative && G::Config::gls_window == 1;

// Variable-base multiplication as a step in which threads cooperate, if the method is regular: the
// block runs in lockstep, or a team shares each item.
template <class G>
struct CooperativeMul {
  static constexpr Cooperation if_regular =
      fits_teams<G> ? Cooperation::teams : Cooperation::lockstep;
  static constexpr Cooperation cooperation =
      VariableBase<G>::is_regular ? if_regular : Cooperation::none;
  static constexpr Inverting inverting =
      VariableBase<G>::is_regular ? Inverting::in_block : Inverting::alone;
  using Scratch = typename VariableBase<G>::Scratch;
  using Bytes = typename G::Entry::Bytes;

  GB_INLINE static Bytes of(const typename G::Entry& base, const U256& k, Scratch& scratch) {
    return G::template to_entry<inverting>(VariableBase<G, true>::multiply(base, k, scratch))
        .encode();
  }

  template <int Lanes>
  GB_INLINE static Bytes in_team(const typename G::Entry& base, const U256& k) {
    using OnTeam = typename G::template OnTeam<Lanes>;
    typename CooperativeMul<OnTeam>::Scratch table;
    return CooperativeMul<OnTeam>::of(typename OnTeam::Entry(base), k, table);
  }
};

template <class G>
struct VariableMul : Primitive {
  using Config = typename G::Config;
  using Output = typename CooperativeMul<G>::Bytes;
  using Scratch = typename CooperativeMul<G>::Scratch;
  static constexpr Cooperation cooperation(int /*step*/) { return CooperativeMul<G>::cooperation; }

  struct Input {
    Output base;
    Bytes32 scalar;
  };

  template <int Lanes>
  GB_INLINE static Output run(const Item<VariableMul, Lanes>& item) {
    const auto base = G::Entry::decode(item.in.base);
    const U256 k = item.in.scalar.decode();
    if constexpr (Lanes == 1) {
      return CooperativeMul<G>::of(base, k, item.scratch);
    } else {
      return CooperativeMul<G>::template in_team<Lanes>(base, k);
    }
  }
};

}  // namespace gapsbench
