// Defines scalar multiplication in G1 or G2, and exponentiation in GT, for a fixed base whose table
// is built beforehand.
#pragma once

#include "gapsbench/curve/scalar_mul/known_base.hpp"
#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

template <class G>
struct FixedMul : Primitive {
  using Config = typename G::Config;
  using Input = Bytes32;
  using Output = typename G::Entry::Bytes;
  using Base = Output;
  using Table = KnownBase<G, true>;
  static constexpr Cooperation cooperation(int /*step*/) { return Cooperation::lockstep; }

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(G::Entry::decode(base), job);
  }

  GB_INLINE static Output run(const Item<FixedMul>& item) {
    const auto product = item.table().multiply(item.in.decode(), item.scratch);
    return G::template to_entry<Inverting::in_block>(product).encode();
  }
};

}  // namespace gapsbench
