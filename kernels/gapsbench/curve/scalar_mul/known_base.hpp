// Computes [k]P for a point P that many items share: from a precomputed table if Tabled, and
// otherwise as for any other point. k must be below the group's order.
#pragma once

#include "gapsbench/curve/scalar_mul/comb.hpp"
#include "gapsbench/curve/scalar_mul/fixed_sums.hpp"
#include "gapsbench/curve/scalar_mul/torus.hpp"
#include "gapsbench/curve/scalar_mul/variable_base.hpp"

namespace gapsbench {

// A value of the switch `gt_table` names a table, which is filled in jobs (base/fill_job.hpp).
template <class Policy, class G>
concept GtTablePolicy =
    requires(typename Policy::template Table<G>& table, typename G::Entry base, U256 k) {
      { table.jobs } -> std::convertible_to<int>;
      table.fill(base, 0);
      { table.multiply(k) } -> std::same_as<typename G::Element>;
    };

struct GtTable::windows {
  template <class G>
  using Table = FixedBase<G>;
};

struct GtTable::comb {
  template <class G>
  using Table = Comb<G>;
};

struct GtTable::torus {
  template <class G>
  using Table = TorusTable<G>;
};

template <class G, bool Tabled>
class KnownBase {
  using Policy =
      std::conditional_t<G::multiplicative, typename G::Config::gt_table, GtTable::windows>;
  GB_POLICY(GtTablePolicy, Policy, G);
  using Table = typename Policy::template Table<G>;

 public:
  using Scratch = None;
  static constexpr int jobs = Table::jobs;

  GB_INLINE void fill(const typename G::Entry& p, int job) { table_.fill(p, job); }

  GB_INLINE typename G::Element multiply(const U256& k, Scratch& /*scratch*/) const {
    if constexpr (G::multiplicative) {
      return table_.multiply(k);
    } else {
      GB_POLICY(FixedSumPolicy, typename G::Config::fixed_sum, G);
      return G::Config::fixed_sum::multiply(table_, k);
    }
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
