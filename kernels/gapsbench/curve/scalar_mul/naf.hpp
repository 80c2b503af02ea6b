// Computes [k]P by the non-adjacent form of k, whose digits are the differences between the bits of
// 3k and of k (Xie et al., Algorithm 4).
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

template <class G>
struct NafMul {
  using Scratch = None;
  static constexpr bool is_regular = false;

  GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const U256& k,
                                                Scratch& /*scratch*/) {
    const UInt<9> once = k.slice<9>();
    const UInt<9> thrice = once + once + once;
    const typename G::Entry signs[2] = {G::negated_if(true, p), p};
    typename G::Element sum = G::identity();
    GB_ROLLED
    for (int i = 257; i >= 1; --i) {
      G::twice(sum);
      if (thrice.bit(i) != once.bit(i)) G::add(sum, signs[thrice.bit(i)]);
    }
    return sum;
  }
};

}  // namespace gapsbench
