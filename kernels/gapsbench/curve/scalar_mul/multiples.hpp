// Holds a thread's own table of multiples of a point, for the methods of variable-base
// multiplication that need one.
#pragma once

#include "gapsbench/base/calls.hpp"
#include "switches.hpp"

namespace gapsbench {

// The caller fills `element`, calls finish(), and then looks entries up by index.
template <class G, int Size>
struct Multiples {
  typename G::Element element[Size];

  GB_INLINE void finish() {}
  GB_INLINE const auto& operator[](int i) const { return element[i]; }
};

// With `point_table=affine`, finish() converts the table with one shared inversion, which makes
// every later addition a mixed one.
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
