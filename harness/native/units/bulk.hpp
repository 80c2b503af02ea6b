// Operations whose items are so short that a thread takes several at once. Such a one derives from
// Bulk (operation.hpp), and has:
//
//   Room                 its tables: enter(), and on a GPU the shared_bytes that this fills
//   Common               what common(base) derives on the host, for each launch; or None
//   run(launch, common, Room::enter(), item[ways])    Past the end, the last item is repeated.
//
// An outside library's has only run_all(launch).
#pragma once

#include "units/operation.hpp"

namespace gapsbench {

template <class Op>
typename Op::LaunchConstants constants_of(const Launch& launch) {
  if constexpr (std::is_same_v<typename Op::LaunchConstants, None>) {
    return {};
  } else {
    return Op::constants(*static_cast<const typename Op::Base*>(launch.host_base));
  }
}

// From `first` on, in steps of `stride`. A thread's items lie `apart` from each other.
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
