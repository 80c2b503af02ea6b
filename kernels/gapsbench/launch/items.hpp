// Finds an item's records in a launch, and runs some of its steps. Both back ends use this.
#pragma once

#include <cstring>

#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

template <class Op>
inline constexpr bool is_scheme = std::is_base_of_v<Scheme, Op>;

// Whether the switch `team` has this value, and applies to the step.
template <class Op, int Step>
constexpr bool has_team_setting(Team setting) {
  if constexpr (Op::cooperation(Step) == Cooperation::teams) return Op::Config::team == setting;
  return false;
}

template <class Op, int Step>
inline constexpr bool always_in_teams = has_team_setting<Op, Step>(Team::always);

// Whether a step is also compiled for teams.
template <class Op, int Step>
inline constexpr bool has_team_kernel =
    always_in_teams<Op, Step> || has_team_setting<Op, Step>(Team::small);

// Returns the sizes of a scheme's input and output records, in units of record_step.
template <class Op>
RecordOffsets record_sizes_of(const std::byte* record) {
  const auto& in = *reinterpret_cast<const typename Op::Input*>(record);
  static_assert(sizeof in % record_step == 0 && sizeof(typename Op::Output) % record_step == 0);
  const auto steps = [](u64 bytes) {
    return static_cast<u32>((bytes + record_step - 1) / record_step);
  };
  u64 variable_bytes = 0;
  for (const u32 length : in.length) variable_bytes += length;
  return {steps(sizeof in + variable_bytes),
          steps(sizeof(typename Op::Output) + u64{Op::variable_output_bytes(in)})};
}

// Runs the steps from First to Last of item i.
template <class Op, int First, int Last, int Lanes = 1>
GB_INLINE void run_steps(const Launch& launch, u32 i, typename Op::State& state,
                         ScratchOn<Op, Lanes>& scratch) {
  using Input = typename Op::Input;
  using Output = typename Op::Output;
  if constexpr (is_scheme<Op>) {
    const RecordOffsets* offsets = launch.offsets;
    const std::byte* in = launch.inputs + (offsets[i].input - offsets[0].input) * record_step;
    std::byte* out = launch.outputs + (offsets[i].output - offsets[0].output) * record_step;
    const Item<Op, Lanes> item{*reinterpret_cast<const Input*>(in),
                               *reinterpret_cast<Output*>(out),
                               state,
                               scratch,
                               launch,
                               launch.first_item + i};
    repeat<Last - First + 1>([&](auto offset) GB_LAMBDA {
      constexpr int step = First + decltype(offset)::value;
      if constexpr (step == Op::steps - 1) {
        const u32 size = offsets[i + 1].output - offsets[i].output;
        for (u32 j = 0; j < size; ++j) {
          std::memset(__builtin_assume_aligned(out + j * record_step, record_step), 0, record_step);
        }
      }
      Op::step(Index<step>{}, item);
    });
  } else {
    const Input& in = reinterpret_cast<const Input*>(launch.inputs)[i];
    Output& out = reinterpret_cast<Output*>(launch.outputs)[i];
    const Item<Op, Lanes> item{in, out, state, scratch, launch, launch.first_item + i};
    if constexpr (Op::steps == 1) {
      out = Op::run(item);
    } else {
      static_assert(First == Last);
      Op::step(Index<First>{}, item);
    }
  }
}

}  // namespace gapsbench
