// Computes [k]P by double-and-add, from the top bit down. The lanes of a warp diverge at every bit.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

template <class G>
struct BinaryMul {
  using Scratch = None;
  static constexpr bool is_regular = false;

  GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const U256& k,
                                                Scratch& /*scratch*/) {
    typename G::Element sum = G::identity();
    GB_ROLLED
    for (int i = 255; i >= 0; --i) {
      G::twice(sum);
      if (k.bit(i) != 0) G::add(sum, p);
    }
    return sum;
  }
};

}  // namespace gapsbench
