// Stores one 256-bit number for each item of a batch in global memory, in either of the layouts of
// gECC, Figure 5.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// With Columns, each limb has an array of its own, so a warp's accesses coalesce. Otherwise an
// item's PerRecord numbers lie side by side, as one record.
template <bool Columns, int PerRecord = 1>
class NumberArray {
 public:
  // `workspace` holds PerRecord numbers for each of `count` items. This array is number `which` of
  // those.
  GB_INLINE NumberArray(U256* workspace, u32 count, int which = 0)
      : first_(workspace + std::size_t{Columns ? count : 1} * which), count_(count) {}

  GB_INLINE u32 limb(u32 item, int i) const {
    if constexpr (Columns) return column(i)[item];
    return first_[std::size_t{PerRecord} * item][i];
  }

  GB_INLINE U256 get(u32 item) const {
    if constexpr (!Columns) return first_[std::size_t{PerRecord} * item];
    U256 x;
    repeat<8>([&](int i) GB_LAMBDA { x[i] = limb(item, i); });
    return x;
  }

  GB_INLINE void put(u32 item, const U256& x) const {
    if constexpr (Columns) {
      repeat<8>([&](int i) GB_LAMBDA { column(i)[item] = x[i]; });
    } else {
      first_[std::size_t{PerRecord} * item] = x;
    }
  }

 private:
  GB_INLINE u32* column(int i) const {
    return reinterpret_cast<u32*>(first_) + std::size_t{count_} * i;
  }

  U256* first_;
  u32 count_;
};

}  // namespace gapsbench
