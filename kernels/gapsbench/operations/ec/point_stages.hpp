// Provides the stages that compute [u]B + [v]P on SM2's curve or P-256, for a known point B and an
// unknown point P. The terms that have a stage of their own come first, then what each item
// computes on one thread in Jacobian coordinates, and last the inversion of z.
#pragma once

#include "gapsbench/curve/scalar_mul/batch_affine.hpp"
#include "gapsbench/curve/scalar_mul/naf_on_lanes.hpp"
#include "gapsbench/curve/scalar_mul/prime_curve_methods.hpp"
#include "gapsbench/operations/ec/inversion.hpp"

namespace gapsbench {

// The running sum. An operation's State derives from this, and adds the scalar `u`, or the scalar
// `v` and its `point`, or all three.
template <class G>
struct PointSum {
  typename G::Entry xy;
  Invertible<typename G::F> z;

  GB_INLINE void set(const typename G::Element& p) {
    xy = {p.x, p.y};
    z.value = p.z;
  }

  GB_INLINE typename G::Element get() const { return {xy.x, xy.y, z.value}; }

  // affine() and x() require that z has been inverted. The affine rounds leave a z of one or zero,
  // which is its own inverse.
  GB_INLINE typename G::Entry affine() const { return get().to_affine(z.value); }
  GB_INLINE U256 x() const {
    using F = typename G::F;
    // With one factor as a plain integer, the product is a plain integer too.
    return F::multiply_cold(F::multiply_cold(z.value, z.value), F{xy.x.to_integer()}).limbs;
  }
};

// The stage that adds [u]B, if Fixed, or else [v]P to every item's sum by batched affine rounds.
template <class G, class State, bool Fixed>
struct AffineRounds : BatchStage {
  using Batch = AffineBatch<G, Fixed>;
  static constexpr int calls = Batch::calls;
  static constexpr std::size_t work_bytes = Batch::numbers_per_item * sizeof(U256);
  static constexpr std::size_t persisting_bytes =
      G::Config::l2_window == L2Window::on ? Batch::inversion_numbers * sizeof(U256) : 0;

  GB_INLINE static void run(const Launch& launch, int call) {
    auto* states = static_cast<State*>(launch.states);
    Batch batch(static_cast<U256*>(launch.work), launch.count);
    if (call == 0)
      for_items<typename G::Config>(launch.count,
                                    [&](u32 i) GB_LAMBDA { start(batch, i, states[i]); });
    if constexpr (Fixed) {
      batch.advance(call, *static_cast<const PowerTable<G>*>(launch.table));
    } else {
      batch.advance(call);
    }
    if (call == calls - 1) {
      for_items<typename G::Config>(launch.count,
                                    [&](u32 i) GB_LAMBDA { states[i].set(G::lift(batch.sum(i))); });
    }
  }

 private:
  GB_INLINE static void start(const Batch& batch, u32 i, const State& state) {
    if constexpr (Fixed) {
      batch.start(i, state.xy, state.u);
    } else {
      batch.start(i, state.xy, state.v);
      batch.set_point(i, state.point);
    }
  }
};

// The stage that adds [u]B to every item's sum, if Fixed, or else sets the sum to [v]P, with
// several lanes for each item.
template <class G, class State, bool Fixed>
struct NafStage : LaneStage<State, G::Config::naf_lanes> {
  GB_INLINE static void run(const Launch& launch, int /*call*/) {
    using Naf = NafOnLanes<G, G::Config::naf_lanes>;
    const auto compute = [&](const State& state) GB_LAMBDA {
      if constexpr (Fixed) {
        const auto& table = *static_cast<const PowerTable<G>*>(launch.table);
        return Naf::add_multiple(state.get(), table, state.u);
      } else {
        return Naf::multiply(state.point, state.v);
      }
    };
    NafStage::for_states(launch, compute,
                         [](State& state, const typename G::Element& sum)
                             GB_LAMBDA { state.set(sum); });
  }
};

// Computes the term [u]B by the method that the switch `fixed_point` chooses. per_item returns the
// term, or infinity if the term is `staged`: its Stage then adds it.
template <class G>
struct KnownTerm {
  using Method = typename G::Config::fixed_point;
  GB_POLICY(FixedPointPolicy, Method, G);
  using Table = typename Method::template Table<G>;
  static constexpr bool batched = Method::batched;
  static constexpr bool on_lanes =
      uses_naf_lanes<typename G::Config> && std::is_same_v<Method, FixedPoint::naf>;
  static constexpr bool staged = batched || on_lanes;

  template <class State>
  using Stage = std::conditional_t<on_lanes, NafStage<G, State, true>,
                                   When<batched, AffineRounds<G, State, true>>>;

  GB_INLINE static typename G::Element per_item(const Table& table, const U256& u) {
    if constexpr (on_lanes) return G::identity();
    return Method::multiply(table, u);
  }
};

// Does the same for the term [v]P and the switch `unknown_point`.
template <class G>
struct UnknownTerm {
  using Policy = typename G::Config::unknown_point;
  GB_POLICY(UnknownPointPolicy, Policy, G);
  using Method = typename Policy::template Method<G>;
  using Scratch = typename Method::Scratch;
  static constexpr bool batched = Policy::batched;
  static constexpr bool on_lanes =
      uses_naf_lanes<typename G::Config> && std::is_same_v<Policy, UnknownPoint::naf>;
  static constexpr bool staged = batched || on_lanes;

  // How the threads of the step that calls per_item work together.
  static constexpr Cooperation cooperation = std::is_same_v<Policy, UnknownPoint::signed_windows>
                                                 ? Cooperation::lockstep
                                                 : Cooperation::none;

  template <class State>
  using Stage = std::conditional_t<on_lanes, NafStage<G, State, false>,
                                   When<batched, AffineRounds<G, State, false>>>;

  GB_INLINE static typename G::Element per_item(const typename G::Entry& p, const U256& v,
                                                Scratch& scratch) {
    if constexpr (on_lanes) return G::identity();
    return Method::multiply(p, v, scratch);
  }
};

}  // namespace gapsbench
