// Stores [2^i]P for a known P, so that a multiplication needs no doubling (gECC, section 2.1.1).
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

template <class G>
class PowerTable {
 public:
  static constexpr int jobs = 257;

  GB_INLINE void fill(const typename G::Entry& p, int job) {
    // A CPU runs the jobs in order, so it has finished the previous entry.
    const bool chained = !on_device && job > 0;
    typename G::Element power = G::lift(chained ? entry_[job - 1] : p);
    GB_ROLLED
    for (int i = chained ? job - 1 : 0; i < job; ++i) G::twice(power);
    entry_[job] = G::to_entry(power);
  }

  GB_INLINE const typename G::Entry& operator[](int i) const { return entry_[i]; }

  // Computes [k]P by the non-adjacent form, as naf.hpp does.
  GB_INLINE typename G::Element multiply(const U256& k) const {
    const UInt<9> once = k.slice<9>();
    const UInt<9> thrice = once + once + once;
    typename G::Element sum = G::identity();
    GB_ROLLED
    for (int i = 0; i < jobs; ++i) {
      const u32 minus = once.bit(i + 1);
      if (thrice.bit(i + 1) != minus) G::add(sum, G::negated_if(minus != 0, entry_[i]));
    }
    return sum;
  }

 private:
  typename G::Entry entry_[jobs];
};

}  // namespace gapsbench
