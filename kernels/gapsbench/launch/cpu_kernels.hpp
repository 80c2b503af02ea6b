// Runs an operation on a thread of the host, as a loop over the items.
#pragma once

#include "gapsbench/base/pack_scheduler.hpp"
#include "gapsbench/launch/items.hpp"

namespace gapsbench {

// The lanes of the team whose work a CPU does in turn.
template <class Op, int /*Step*/>
inline constexpr int emulated_lanes =
    Op::Config::warp_team == WarpTeam::always ? warp_team_lanes : team_lanes;

// How many of an operation's items a thread has in progress at once. An outside library's operation
// has no Config.
template <class Op>
inline constexpr int items_together = 1;

template <class Op>
  requires uses_packs<typename Op::Config>
inline constexpr int items_together<Op> = pack_lanes;

// Calls body(item, fiber) for each item below `count`, with a fiber below items_together.
template <class Op, class Body>
void for_each_item(u32 count, const Body& body) {
  if constexpr (items_together<Op> > 1) {
    if (count >= fewest_in_pack<typename Op::Config> && PackScheduler::run(count, body)) return;
  }
  for (u32 i = 0; i < count; ++i) body(i, 0);
}

template <class Op>
void run_items(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  for_each_item<Op>(launch.count, [&](u32 i, int fiber) {
    auto& scratch = static_cast<typename Op::Scratch*>(launch.scratch)[fiber];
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
  });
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
  operation.items_together = items_together<Op>;
  operation.sizes.scratch *= items_together<Op>;
}

}  // namespace gapsbench
