// Defines the operations that tell whether untrusted bytes encode a member of G1, G2 or GT.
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
    return is_canonical<typename G::Curve>(item.in) && is_member<G>(G::Entry::decode(item.in));
  }
};

}  // namespace gapsbench
