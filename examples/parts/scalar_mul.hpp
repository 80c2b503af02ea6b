// Multiplies by a scalar in windows of two bits, as a value of the switch `scalar_mul`:
//
//   gapsbench compare paper paper+scalar_mul=./THIS_FILE --op g1.mul g2.mul gt.exp
//
// G is G1, G2 or GT, with the interface that gapsbench/curve/group.hpp describes.
#pragma once

#include "gapsbench/base/uint.hpp"
#include "gapsbench/curve/group.hpp"

struct gapsbench::ScalarMul::user {
  template <class G>
  struct Windows {
    // Each thread gets one of these, in the device's memory.
    struct Scratch {
      typename G::Element multiples[3];
    };

    // Whether all lanes of a warp take the same path, whatever their scalars.
    static constexpr bool is_regular = false;

    GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const U256& k,
                                                  Scratch& scratch) {
      typename G::Element sum = G::identity();
      GB_ROLLED
      for (auto& multiple : scratch.multiples) {
        G::add(sum, p);
        multiple = sum;
      }
      sum = G::identity();
      GB_ROLLED
      for (int i = 254; i >= 0; i -= 2) {
        G::twice(sum);
        G::twice(sum);
        if (const u32 digit = k.bits(i, 2); digit != 0) G::add(sum, scratch.multiples[digit - 1]);
      }
      return sum;
    }
  };

  template <class G, bool /*WithBarriers*/>
  using Method = Windows<G>;
};
