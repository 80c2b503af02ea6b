// Defines the values of the switch `table_build`, which fill a row of a fixed-base table: the
// multiples of one point, the row's step.
#pragma once

#include "gapsbench/base/calls.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {

// One job fills a run of entries, which is the whole row or `longest_run` entries, whichever is
// less.
//
//   fill<G, Window, Run>(row, first, step)  sets row[i] to [i + 1]step, for Run indices from
//   `first` fill_odd                                sets it to [2 i + 1]step. Signed digits need
//   this.
template <class Policy, class G>
concept TableBuildPolicy = requires(typename G::Entry step) {
  { Policy::longest_run } -> std::convertible_to<int>;
  Policy::template fill<G, 8, 1>(&step, 0, step);
};

// Returns [factor]p, for a public factor of at most Window + 1 bits.
template <class G, int Window>
GB_INLINE typename G::Element small_multiple(const typename G::Entry& p, int factor) {
  typename G::Element sum = G::identity();
  GB_ROLLED
  for (int i = Window; i >= 0; --i) {
    G::twice(sum);
    if ((factor >> i & 1) != 0) G::add(sum, p);
  }
  return sum;
}

// How many entries of a run share an inversion.
template <int Run>
inline constexpr int entries_per_inversion = Run < 16 ? Run : 16;

struct TableBuild::direct {
  static constexpr int longest_run = 1;

  template <class G, int Window, int Run>
  GB_INLINE static void fill(typename G::Entry* row, int first, const typename G::Entry& step) {
    row[first] = G::to_entry(small_multiple<G, Window>(step, first + 1));
  }
};

struct TableBuild::runs {
  static constexpr int longest_run = 256;

  template <class G, int Window, int Run>
  GB_INLINE static void fill(typename G::Entry* row, int first, const typename G::Entry& step) {
    fill_by_adding<G, Run>(row + first, small_multiple<G, Window>(step, first), step);
  }

  template <class G, int Window, int Run>
  GB_INLINE static void fill_odd(typename G::Entry* row, int first, const typename G::Entry& step) {
    typename G::Element start = small_multiple<G, Window>(step, 2 * first);
    G::add(start, G::negated_if(true, step));
    fill_by_adding<G, Run>(row + first, start, G::to_entry(small_multiple<G, Window>(step, 2)));
  }

 private:
  // Stores sum + step, sum + 2 step, ... in the Run entries from `out` on.
  template <class G, int Run>
  GB_INLINE static void fill_by_adding(typename G::Entry* out, typename G::Element sum,
                                       const typename G::Entry& step) {
    constexpr int chunk = entries_per_inversion<Run>;
    typename G::Element pending[chunk];
    GB_ROLLED
    for (int done = 0; done < Run; done += chunk) {
      GB_ROLLED
      for (typename G::Element& next : pending) {
        G::add(sum, step);
        next = sum;
      }
      G::to_entries(pending, out + done, chunk);
    }
  }
};

// Fills a row as in Xie et al., Algorithm 1: an even multiple is the double of an earlier one, and
// an odd multiple is the previous one plus the step.
struct TableBuild::xie {
  static constexpr int longest_run = 1 << 30;

  template <class G, int Window, int Run>
  GB_INLINE static void fill(typename G::Entry* row, int /*first*/, const typename G::Entry& step) {
    constexpr int chunk = entries_per_inversion<Run>;
    typename G::Element pending[chunk];
    typename G::Element sum = G::identity();
    GB_ROLLED
    for (int d = 0; d < Run; ++d) {
      if (d % 2 == 0) {
        G::add(sum, step);
      } else {
        sum = d < chunk ? pending[d / 2] : G::lift(row[d / 2]);
        G::twice(sum);
      }
      pending[d % chunk] = sum;
      if (d % chunk == chunk - 1) G::to_entries(pending, row + d + 1 - chunk, chunk);
    }
  }
};

}  // namespace gapsbench
