// Defines the stage that inverts one member of every item's state, by the method that the switch
// `batch_inverse` chooses.
#pragma once

#include "gapsbench/field/batch_inverse.hpp"
#include "gapsbench/field/multi_lane.hpp"
#include "gapsbench/launch/stage_backend.hpp"
#include "gapsbench/operations/ec/lane_stage.hpp"

namespace gapsbench {

// A value to invert, with room for the prefix product that Montgomery's trick keeps for it.
template <class F>
struct Invertible {
  F value, prefix;
};

template <class State, auto Member, class F>
struct InversionByPolicy : BatchStage {
  using Field = F;
  using Method = typename Field::Config::batch_inverse;
  GB_POLICY(BatchInversePolicy, Method, Field);
  static constexpr bool on_host = Method::on_host && Field::Config::backend == Backend::cuda;
  static constexpr int calls = on_host ? 2 : 1;
  static constexpr std::size_t work_bytes = on_host ? sizeof(Field) : 0;

  GB_INLINE static void run(const Launch& launch, int call) {
    auto* states = static_cast<State*>(launch.states);
    const auto value = [&](u32 i) GB_LAMBDA -> Field& { return (states[i].*Member).value; };
    const auto prefix = [&](u32 i) GB_LAMBDA -> Field& { return (states[i].*Member).prefix; };
    if constexpr (on_host) {
      // Call 0 gathers the values for the host, and call 1 scatters their inverses.
      auto* gathered = static_cast<Field*>(launch.work);
      for_items<typename Field::Config>(launch.count, [&](u32 i) GB_LAMBDA {
        (call == 0 ? gathered[i] : value(i)) = call == 0 ? value(i) : gathered[i];
      });
    } else {
      Method::template invert<Field>(launch.count, value, prefix);
    }
  }
};

template <class State, auto Member, class F>
struct FermatOnLanes : LaneStage<State, F::Config::naf_lanes> {
  GB_INLINE static void run(const Launch& launch, int /*call*/) {
    using Spread = MultiLaneElement<F, F::Config::naf_lanes>;
    FermatOnLanes::for_states(
        launch,
        [](const State& state)
            GB_LAMBDA { return Inverse::fermat::invert(Spread((state.*Member).value)).whole(); },
        [](State& state, const F& inverse) GB_LAMBDA { (state.*Member).value = inverse; });
  }
};

// Lanes that share an item also share its inversion, if that is Fermat's and the item's own.
template <class Config>
inline constexpr bool inverts_on_lanes =
    uses_naf_lanes<Config> && std::is_same_v<typename Config::batch_inverse, BatchInverse::off> &&
    std::is_same_v<typename Config::inverse, Inverse::fermat>;

template <class State, auto Member, class F = decltype((std::declval<State>().*Member).value)>
using Inversion =
    std::conditional_t<inverts_on_lanes<typename F::Config>, FermatOnLanes<State, Member, F>,
                       InversionByPolicy<State, Member, F>>;

}  // namespace gapsbench
