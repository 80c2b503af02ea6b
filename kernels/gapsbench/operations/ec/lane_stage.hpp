// Provides the base of the stages in which several lanes compute each item, as the switch
// `naf_lanes` asks.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/launch/stages.hpp"

namespace gapsbench {

// Whether `naf_lanes` takes effect. Lanes have only the generic reduction, and their Jacobian sums
// cannot be combined with batched affine rounds.
template <class Config>
inline constexpr bool uses_naf_lanes =
    Config::naf_lanes > 1 && std::is_same_v<typename Config::reduction, Reduction::generic> &&
    (std::is_same_v<typename Config::fixed_point, FixedPoint::naf> ||
     std::is_same_v<typename Config::unknown_point, UnknownPoint::naf>) &&
    !std::is_same_v<typename Config::fixed_point, FixedPoint::batch_affine> &&
    !std::is_same_v<typename Config::unknown_point, UnknownPoint::batch_affine>;

template <class State, int Lanes>
struct LaneStage : BatchStage {
  static constexpr int lanes = Lanes;

  // Calls store(state, compute(state)) for each item's state. All of an item's lanes compute, and
  // the first one stores. Lanes past the end of the batch repeat the last item, so that their warp
  // stays whole.
  template <class Compute, class Store>
  GB_INLINE static void for_states(const Launch& launch, const Compute& compute,
                                   const Store& store) {
    auto* states = static_cast<State*>(launch.states);
#ifdef __CUDA_ARCH__
    const u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread / 32 * (32 / Lanes) >= launch.count) return;
    const u32 i = thread / Lanes;
    const auto result = compute(states[min(i, launch.count - 1)]);
    if (i < launch.count && thread % Lanes == 0) store(states[i], result);
#else
    for (u32 i = 0; i < launch.count; ++i) store(states[i], compute(states[i]));
#endif
  }
};

}  // namespace gapsbench
