// A thread's own table of multiples, as wNAF and sign-aligned columns use it.
#pragma once

#include "base/calls.hpp"
#include "switches.hpp"

namespace gapsbench {

// Fill `element`, call finish(), then look up.
template <class G, int Size>
struct Multiples {
  typename G::Element element[Size];

  GB_INLINE void finish() {}
  GB_INLINE const auto& operator[](int i) const { return element[i]; }
};

// One shared inversion makes every later addition a mixed one.
template <class G, int Size>
  requires(!std::is_same_v<typename G::Element, typename G::Entry> &&
           G::Config::point_table == PointTable::affine)
struct Multiples<G, Size> {
  typename G::Element element[Size];
  typename G::Entry entry[Size];

  GB_INLINE void finish() { G::to_entries(element, entry, Size); }
  GB_INLINE const auto& operator[](int i) const { return entry[i]; }
};

}  // namespace gapsbench
