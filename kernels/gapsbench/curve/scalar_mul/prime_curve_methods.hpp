// Defines the values of the switches `unknown_point` and `fixed_point`, which choose how
// points of SM2's curve and of P-256 are multiplied.
//
// A method is `batched` if the rounds of batch_affine.hpp do its work, for a whole batch at once.
// For a single item it then returns infinity.
#pragma once

#include "gapsbench/curve/scalar_mul/fixed_sums.hpp"
#include "gapsbench/curve/scalar_mul/power_table.hpp"
#include "gapsbench/curve/scalar_mul/variable_base.hpp"
#include "gapsbench/curve/scalar_mul/windows.hpp"

namespace gapsbench {

// A value of `unknown_point` names a method with the interface of those in variable_base.hpp.
template <class Policy, class G>
concept UnknownPointPolicy =
    VariableBaseMethod<typename Policy::template Method<G>, G> && requires { Policy::batched; };

template <template <class> class Mul>
struct ItemByItem {
  static constexpr bool batched = false;
  template <class G>
  using Method = Mul<G>;
};

struct UnknownPoint::naf : ItemByItem<NafMul> {};
struct UnknownPoint::windows : ItemByItem<WindowMul> {};

// This method alone lets a block share the inversion for its tables.
struct UnknownPoint::signed_windows {
  static constexpr bool batched = false;
  template <class G>
  using Method = SignedWindowMul<G, true>;
};

struct UnknownPoint::batch_affine {
  static constexpr bool batched = true;

  template <class G>
  struct Method {
    using Scratch = None;
    GB_INLINE static typename G::Element multiply(const typename G::Entry& /*p*/, const U256& /*k*/,
                                                  Scratch& /*scratch*/) {
      return G::identity();
    }
  };
};

// A value of `fixed_point` names a table, which is filled in jobs, and multiplies by it.
template <class Policy, class G>
concept FixedPointPolicy =
    requires(typename Policy::template Table<G>& table, typename G::Entry p, U256 k) {
      table.fill(p, 0);
      { Policy::multiply(table, k) } -> std::same_as<typename G::Element>;
      { Policy::batched } -> std::convertible_to<bool>;
    };

struct FixedPoint::windows {
  static constexpr bool batched = false;
  template <class G>
  using Table = FixedBase<G>;

  template <class G>
  GB_INLINE static typename G::Element multiply(const FixedBase<G>& table, const U256& k) {
    GB_POLICY(FixedSumPolicy, typename G::Config::fixed_sum, G);
    return G::Config::fixed_sum::multiply(table, k);
  }
};

struct FixedPoint::naf {
  static constexpr bool batched = false;
  template <class G>
  using Table = PowerTable<G>;

  template <class G>
  GB_INLINE static typename G::Element multiply(const PowerTable<G>& table, const U256& k) {
    return table.multiply(k);
  }
};

struct FixedPoint::batch_affine : naf {
  static constexpr bool batched = true;

  template <class G>
  GB_INLINE static typename G::Element multiply(const PowerTable<G>& /*table*/, const U256& /*k*/) {
    return G::identity();
  }
};

}  // namespace gapsbench
