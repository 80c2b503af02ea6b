// Computes [k]P for a point P that many items share: from a precomputed table if Tabled, and
// otherwise as for any other point. k must be below the group's order.
#pragma once

#include "gapsbench/curve/scalar_mul/comb.hpp"
#include "gapsbench/curve/scalar_mul/fixed_base.hpp"
#include "gapsbench/curve/scalar_mul/variable_base.hpp"

namespace gapsbench {

template <class G>
concept UsesComb = G::multiplicative && G::Config::gt_table == GtTable::comb;

template <class G, bool Tabled>
class KnownBase {
  using Table = std::conditional_t<UsesComb<G>, Comb<G>, FixedBase<G>>;

 public:
  using Scratch = None;
  static constexpr int jobs = Table::jobs;

  GB_INLINE void fill(const typename G::Entry& p, int job) { table_.fill(p, job); }

  GB_INLINE typename G::Element multiply(const U256& k, Scratch& /*scratch*/) const {
    return table_.multiply(k);
  }

 private:
  Table table_;
};

template <class G>
class KnownBase<G, false> {
 public:
  using Scratch = typename VariableBase<G>::Scratch;
  static constexpr int jobs = 1;

  GB_INLINE void fill(const typename G::Entry& p, int /*job*/) { p_ = p; }

  GB_INLINE typename G::Element multiply(const U256& k, Scratch& scratch) const {
    return VariableBase<G>::multiply(p_, k, scratch);
  }

 private:
  typename G::Entry p_;
};

// One of the bases in the system's public parameters: P1, P2 or g (GAPS, Table 1).
template <class G>
using SystemBase = KnownBase<G, G::Config::precompute == Precompute::on>;

}  // namespace gapsbench
