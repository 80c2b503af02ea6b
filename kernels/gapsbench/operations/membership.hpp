// Defines the operation that outputs 1 for a value in the group, and 0 for any other. The value's
// coordinates must be below q.
#pragma once

#include "gapsbench/curve/membership.hpp"
#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

template <class G>
struct Membership : Primitive {
  using Config = typename G::Config;
  using Input = typename G::Entry::Bytes;
  using Output = u32;

  GB_INLINE static Output run(const Item<Membership>& item) {
    return is_member<G>(G::Entry::decode(item.in)) ? 1 : 0;
  }
};

}  // namespace gapsbench
