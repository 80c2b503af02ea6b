// Defines the values of the switch `fixed_sum`, which sum the points that a scalar selects in a
// table of windows.
#pragma once

#include "gapsbench/curve/formulas/xyzz.hpp"
#include "gapsbench/curve/scalar_mul/fixed_base.hpp"

namespace gapsbench {

template <class Policy, class G>
concept FixedSumPolicy = requires(const FixedBase<G>& table, U256 k) {
  { Policy::multiply(table, k) } -> std::same_as<typename G::Element>;
};

struct FixedSum::jacobian {
  template <class G>
  GB_INLINE static typename G::Element multiply(const FixedBase<G>& table, const U256& k) {
    return table.multiply(k);
  }
};

// XYZZ has no complete addition. Where additions must not branch, it serves only with odd digits.
struct FixedSum::xyzz {
  template <class G>
  GB_INLINE static typename G::Element multiply(const FixedBase<G>& table, const U256& k) {
    using Sum = XyzzSum<typename G::F>;
    if constexpr (G::Config::addition::branches) {
      return table.template multiply<Sum>(k).jacobian();
    } else if constexpr (FixedBase<G>::has_odd_digits) {
      return table.template multiply_by_distinct_sums<Sum>(k);
    } else {
      return table.multiply(k);
    }
  }
};

}  // namespace gapsbench
