// Provides the stages that compute [u]B + [v]P on SM2's curve or P-256, for a known point B and an
// unknown point P. The batched affine rounds come first, then what each item computes by itself in
// Jacobian coordinates, and last the inversion of z.
#pragma once

#include "gapsbench/curve/scalar_mul/batch_affine.hpp"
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

// Computes the term [u]B by the method that the switch `fixed_point` chooses. per_item returns the
// term, or infinity if the batched rounds add it.
template <class G>
struct KnownTerm {
  using Method = typename G::Config::fixed_point;
  GB_POLICY(FixedPointPolicy, Method, G);
  using Table = typename Method::template Table<G>;
  static constexpr bool batched = Method::batched;

  template <class State>
  using Rounds = When<batched, AffineRounds<G, State, true>>;

  GB_INLINE static typename G::Element per_item(const Table& table, const U256& u) {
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

  template <class State>
  using Rounds = When<batched, AffineRounds<G, State, false>>;

  GB_INLINE static typename G::Element per_item(const typename G::Entry& p, const U256& v,
                                                Scratch& scratch) {
    return Method::multiply(p, v, scratch);
  }
};

}  // namespace gapsbench
