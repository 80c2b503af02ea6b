// One byte per value: 1 if it is in the group. Its coordinates must be below q.
#pragma once

#include "curve/membership.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class G>
struct Membership {
  using Input = typename G::Entry::Bytes;
  using Output = bool;
  using Context = ContextOf<>;

  GB_INLINE static Output run(const Input& in, const Context& /*context*/) {
    return is_member<G>(G::Entry::decode(in));
  }
};

}  // namespace gapsbench
