// [k]P for a known P: one table entry and one addition for each window of k (GAPS, "The case of
// known scalars").
//
// Digits run from 1 to 2^w, not from 0, so no entry is the identity and no lane branches on one.
#pragma once

#include "base/uint.hpp"

namespace gapsbench {

template <class G>
class FixedBase {
  static constexpr int window = G::Config::fixed_window;
  static constexpr int windows = (255 + window) / window;
  static constexpr int digits = 1 << window;
  static constexpr int run = digits < 256 ? digits : 256;  // Entries that one job fills.
  static constexpr int chunk = 16;                         // Entries that share an inversion.
  using Element = typename G::Element;
  using Entry = typename G::Entry;

 public:
  static constexpr int jobs = windows * (digits / run);

  // The table is complete once every job below `jobs` has run, in any order.
  GB_INLINE void fill(const Entry& p, int job) {
    const int position = job / (digits / run);
    const int first = job % (digits / run) * run;
    Element sum = G::lift(p);
    GB_ROLLED
    for (int i = 0; i < position * window; ++i) G::twice(sum);
    const Entry step = G::to_entry(sum);

    sum = G::identity();
    GB_ROLLED
    for (int i = window - 1; i >= 0; --i) {
      G::twice(sum);
      if ((first >> i & 1) != 0) G::add(sum, step);
    }
    Element pending[chunk];
    GB_ROLLED
    for (int done = 0; done < run; done += chunk) {
      GB_ROLLED
      for (Element& next : pending) {
        G::add(sum, step);
        next = sum;
      }
      G::to_entries(pending, &entry_[position][first + done], chunk);
    }
  }

  // k must be below the group's order.
  GB_INLINE Element multiply(const U256& k) const {
    constexpr U256 order = G::Order::value;
    constexpr U256 offset = all_ones;
    const U256 rest = k - offset + select(k < offset, order, U256{});
    Element sum = G::lift(entry_[0][rest.bits(0, window)]);
    GB_ROLLED
    for (int i = 1; i < windows; ++i) G::add(sum, entry_[i][rest.bits(i * window, window)]);
    return sum;
  }

 private:
  static_assert(run % chunk == 0);

  // The number whose every digit is 1.
  static constexpr U256 all_ones = [] {
    U256 r{};
    for (int i = 0; i < 256; i += window) r[i / 32] |= 1U << (i % 32);
    return r;
  }();
  static_assert(all_ones < G::Order::value);

  Entry entry_[windows][digits];  // entry_[i][d] = [(d + 1) 2^(w i)]P
};

}  // namespace gapsbench
