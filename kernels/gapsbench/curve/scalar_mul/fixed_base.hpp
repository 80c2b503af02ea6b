// Computes [k]P for a known P, with one table entry and one addition for each window of k (GAPS,
// "The case of known scalars").
//
// For windows of w bits, the digits either run from 1 to 2^w, or are odd and signed, which halves
// the table. No digit is zero in either form, so no entry is the identity and no lane branches on a
// digit.
#pragma once

#include "gapsbench/curve/scalar_mul/odd_digits.hpp"
#include "switches.hpp"

namespace gapsbench {

// Whether the table has 20-bit windows. Only points over Fq are small enough for that, and only a
// CUDA unit has the switch `g1_table`.
template <class G>
concept UsesWideTable =
    sizeof(typename G::Entry) == 2 * sizeof(U256) && G::Config::g1_table == G1Table::wide;

// G has the interface of curve/group.hpp. The table is filled in jobs (base/fill_job.hpp).
template <class G>
class FixedBase {
  static constexpr auto build = G::Config::table_build;
  static constexpr int window = UsesWideTable<G> ? 20 : G::Config::fixed_window;
  static constexpr int windows = (255 + window) / window;
  static constexpr bool signs =
      G::Config::fixed_digits == FixedDigits::signed_ && build == TableBuild::runs;
  static constexpr int digits = 1 << (signs ? window - 1 : window);
  static constexpr int shared_run = build == TableBuild::runs && digits > 256 ? 256 : digits;
  static constexpr int run = build == TableBuild::direct ? 1 : shared_run;  // Entries per job.
  static constexpr int chunk = digits < 16 ? digits : 16;  // Entries that share an inversion.
  using Element = typename G::Element;
  using Entry = typename G::Entry;

 public:
  static constexpr int jobs = windows * (digits / run);

  GB_INLINE void fill(const Entry& p, int job) {
    const int position = job / (digits / run);
    const int first = job % (digits / run) * run;
    Entry* row = entry_[position];
    // A CPU runs the jobs in order, so it has finished the previous row, whose last entry is this
    // row's step.
    const bool chained = !on_device && !signs && position > 0;
    const Entry step = chained ? entry_[position - 1][digits - 1] : shifted(G::lift(p), position);
    if constexpr (signs) {
      Element start = multiple(step, 2 * first);
      G::add(start, G::negated_if(true, step));
      fill_by_adding(row + first, start, G::to_entry(multiple(step, 2)));
    } else if constexpr (build == TableBuild::direct) {
      row[first] = G::to_entry(multiple(step, first + 1));
    } else if constexpr (build == TableBuild::runs) {
      fill_by_adding(row + first, multiple(step, first), step);
    } else {
      fill_by_doubling(row, step);
    }
  }

  // k must be below the group's order. Sum is the form of the running sum, and needs only a group's
  // Element, `lift` and `add`.
  template <class Sum = G>
  GB_INLINE typename Sum::Element multiply(const U256& k) const {
    const auto rest = recoded(k);
    typename Sum::Element sum = Sum::lift(value(0, rest));
    GB_ROLLED
    for (int i = 1; i < windows; ++i) Sum::add(sum, value(i, rest));
    return sum;
  }

 private:
  static_assert(digits % chunk == 0);

  // Recodes k into digits. In the unsigned form, a window's bits b stand for the digit b + 1.
  GB_INLINE static auto recoded(const U256& k) {
    if constexpr (signs) {
      return OddDigits<typename G::Order, window>(k);
    } else {
      constexpr U256 order = G::Order::value;
      constexpr U256 offset = all_ones;
      return (k - offset + select(k < offset, order, U256{})).slice<9>();
    }
  }

  template <class Recoded>
  GB_INLINE decltype(auto) value(int position, const Recoded& rest) const {
    if constexpr (signs) {
      const auto [index, negative] = rest[position];
      return G::negated_if(negative, entry_[position][index]);
    } else {
      return entry_[position][rest.bits(position * window, window)];
    }
  }

  GB_INLINE static Element multiple(const Entry& p, int factor) {
    Element sum = G::identity();
    GB_ROLLED
    for (int i = window; i >= 0; --i) {
      G::twice(sum);
      if ((factor >> i & 1) != 0) G::add(sum, p);
    }
    return sum;
  }

  // Returns [2^(w position)]p.
  GB_INLINE static Entry shifted(Element p, int position) {
    GB_ROLLED
    for (int i = 0; i < position * window; ++i) G::twice(p);
    return G::to_entry(p);
  }

  // Stores sum + step, sum + 2 step, ... in the `run` entries from `out` on.
  GB_INLINE static void fill_by_adding(Entry* out, Element sum, const Entry& step) {
    Element pending[chunk];
    GB_ROLLED
    for (int done = 0; done < run; done += chunk) {
      GB_ROLLED
      for (Element& next : pending) {
        G::add(sum, step);
        next = sum;
      }
      G::to_entries(pending, out + done, chunk);
    }
  }

  // Fills a row as in Xie et al., Algorithm 1: an even multiple is the double of an earlier one,
  // and an odd multiple is the previous one plus the step.
  GB_INLINE static void fill_by_doubling(Entry* row, const Entry& step) {
    Element pending[chunk];
    Element sum = G::identity();
    GB_ROLLED
    for (int d = 0; d < digits; ++d) {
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

  // The number whose every digit is 1.
  static constexpr U256 all_ones = [] {
    U256 r{};
    for (int i = 0; i < 256; i += window) r[i / 32] |= 1U << (i % 32);
    return r;
  }();
  static_assert(all_ones < G::Order::value);

  // entry_[i][d] is [(d + 1) 2^(w i)]P, or with signed digits [(2 d + 1) 2^(w i)]P.
  Entry entry_[windows][digits];
};

}  // namespace gapsbench
