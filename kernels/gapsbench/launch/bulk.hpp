// Specifies bulk operations, whose items are so short that a thread takes several at once. A bulk
// operation derives from Bulk (operation.hpp), and has:
//
//   ways             how many items a thread takes at once
//   LookupTables     with load(), and on a GPU the shared_bytes that load() fills
//   LaunchConstants  what constants(base) derives on the host for each launch, or None
//   run(launch, constants, LookupTables::load(), item[ways])
//                    computes those items. Past the batch's end, its last item is repeated.
//
// A bulk operation of an outside library has only run_all(launch).
#pragma once

#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

template <class Op>
typename Op::LaunchConstants constants_of(const Launch& launch) {
  if constexpr (std::is_same_v<typename Op::LaunchConstants, None>) {
    return {};
  } else {
    return Op::constants(*static_cast<const typename Op::Base*>(launch.host_base));
  }
}

// Runs one thread's items, Op::ways at a time. The items of a group lie `spacing` apart. The first
// group starts at `first`, and each next one `stride` further on.
template <class Op, class Tables>
GB_INLINE void run_interleaved(const Launch& launch, const typename Op::LaunchConstants& constants,
                               const Tables& tables, u32 first, u32 spacing, u32 stride) {
  GB_ROLLED
  for (u32 i = first; i < launch.count; i += stride) {
    u32 item[Op::ways];
    repeat<Op::ways>([&](int way) GB_LAMBDA {
      item[way] =
          way == 0 || i + way * spacing < launch.count ? i + way * spacing : launch.count - 1;
    });
    Op::run(launch, constants, tables, item);
  }
}

}  // namespace gapsbench
