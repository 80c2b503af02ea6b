// Runs an operation on a thread of the host, as a loop over the items.
#pragma once

#include "gapsbench/launch/items.hpp"

namespace gapsbench {

// The lanes of the team whose work a CPU does in turn.
template <class Op, int /*Step*/>
inline constexpr int emulated_lanes =
    Op::Config::warp_team == WarpTeam::always ? warp_team_lanes : team_lanes;

template <class Op>
void run_items(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  auto& scratch = *static_cast<typename Op::Scratch*>(launch.scratch);
  for (u32 i = 0; i < launch.count; ++i) {
    typename Op::State state;
    repeat<Op::steps>([&](auto index) GB_LAMBDA {
      constexpr int step = decltype(index)::value;
      if constexpr (always_in_teams<Op, step>) {
        None none;
        run_steps<Op, step, step, emulated_lanes<Op, step>>(launch, i, state, none);
      } else {
        run_steps<Op, step, step>(launch, i, state, scratch);
      }
    });
  }
}

template <class Op>
void fill_table(void* table, const void* base) {
  for (int job = 0; job < Op::Table::jobs; ++job) {
    Op::fill(*static_cast<typename Op::Table*>(table), *static_cast<const typename Op::Base*>(base),
             job);
  }
}

template <class Op>
void add_kernels(Operation& operation) {
  operation.kernels[operation.kernel_count++].launch = run_items<Op>;
}

}  // namespace gapsbench
