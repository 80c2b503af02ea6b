// Computes [k]P for a known P, with one table entry and one addition for each window of k (GAPS,
// "The case of known scalars").
//
// For windows of w bits, the digits either run from 1 to 2^w, or are odd and signed, which halves
// the table. No digit is zero in either form, so no entry is the identity and no lane branches on a
// digit.
#pragma once

#include "gapsbench/curve/scalar_mul/lookup.hpp"
#include "gapsbench/curve/scalar_mul/recodings.hpp"
#include "gapsbench/curve/scalar_mul/table_builds.hpp"

namespace gapsbench {

// G has the interface of curve/group.hpp. The table is filled in jobs (base/fill_job.hpp).
template <class G>
class FixedBase {
  using Config = typename G::Config;
  using Element = typename G::Element;
  using Entry = typename G::Entry;
  using Build = typename Config::table_build;
  GB_POLICY(TableBuildPolicy, Build, G);
  GB_POLICY(FixedDigitsPolicy, typename Config::fixed_digits, typename G::Order);

  // A wide window has 20 bits for the small points over Fq, and 18 bits in G2 and on the torus. A
  // whole element of GT is too large for one.
  static constexpr int window = [] {
    if constexpr (requires(Entry e) { e.x.limbs; }) {
      return Config::g1_table == G1Table::wide ? 20 : Config::fixed_window;
    } else if constexpr (sizeof(Entry) < sizeof(Element)) {
      return Config::extension_table == ExtensionTable::wide ? 18 : Config::fixed_window;
    } else {
      return Config::fixed_window;
    }
  }();
  static constexpr int windows = (255 + window) / window;
  static constexpr bool can_fill_odd =
      requires(Entry e) { Build::template fill_odd<G, 8, 1>(&e, 0, e); };
  using DigitPolicy =
      std::conditional_t<can_fill_odd, typename Config::fixed_digits, FixedDigits::positive>;
  using Recoding = typename DigitPolicy::template Recoding<typename G::Order, window>;
  static constexpr int digits = 1 << (Recoding::is_signed ? window - 1 : window);
  static constexpr int run = digits < Build::longest_run ? digits : Build::longest_run;

 public:
  static constexpr int jobs = windows * (digits / run);
  static constexpr bool has_odd_digits = Recoding::is_signed;

  GB_INLINE void fill(const Entry& p, int job) {
    const int position = job / (digits / run);
    const int first = job % (digits / run) * run;
    // A CPU runs the jobs in order, so it has finished the previous row, whose last entry is this
    // row's step.
    const bool chained = !on_device && !has_odd_digits && position > 0;
    const Entry step = chained ? entry_[position - 1][digits - 1] : shifted(G::lift(p), position);
    if constexpr (has_odd_digits) {
      Build::template fill_odd<G, window, run>(entry_[position], first, step);
    } else {
      Build::template fill<G, window, run>(entry_[position], first, step);
    }
  }

  // k must be below the group's order. Sum is the form of the running sum, and needs only a group's
  // Element, `lift` and `add`. That `add` may ask whether the sum has just been lifted.
  // Group is G, or its counterpart in a pack.
  template <class Sum = G, class Group = G>
  GB_INLINE typename Sum::Element multiply(const ScalarOf<Group>& k) const {
    if constexpr (Packable<typename Group::Entry>) {
      const auto of_pack = [this](const PerItem<U256>& scalars) {
        return multiply<Packed<Sum>, Packed<G>>(scalars);
      };
      typename Sum::Element sum;
      if (computed_in_pack<Entry>(PackCost::fixed_base, this, sum, of_pack, k)) return sum;
    }
    const RecodingFor<Group, Recoding> recoded = recode(k);
    typename Sum::Element sum = Sum::lift(value<Group>(0, recoded));
    GB_ROLLED
    for (int i = 1; i < windows; ++i) {
      if constexpr (requires(typename Group::Entry e) { Sum::add(sum, e, true); }) {
        Sum::add(sum, value<Group>(i, recoded), i == 1);
      } else {
        Sum::add(sum, value<Group>(i, recoded));
      }
    }
    return sum;
  }

  // Does the same, but leaves most additions to Sum::add_distinct. In odd digits, the sum of the
  // windows below i is nonzero and smaller than 2^(w i) in magnitude, and window i adds at least
  // 2^(w i). So the two points can be equal or opposite only if their sum can wrap around the
  // group's order, which is to say in the last window or two.
  template <class Sum>
  GB_INLINE Element multiply_by_distinct_sums(const U256& k) const {
    constexpr int distinct = (G::Order::value.bit_length() - 1) / window;
    static_assert(has_odd_digits && distinct < windows);
    const Recoding recoded = recode(k);
    typename Sum::Element partial = Sum::lift(value(0, recoded));
    GB_ROLLED
    for (int i = 1; i < distinct; ++i) Sum::add_distinct(partial, value(i, recoded), i == 1);
    Element sum = partial.jacobian();
    GB_ROLLED
    for (int i = distinct; i < windows; ++i) G::add(sum, value(i, recoded));
    return sum;
  }

 private:
  GB_INLINE static Recoding recode(const U256& k) {
    [[maybe_unused]] constexpr U256 order = G::Order::value;
    GB_EXPECT(k < order);
    return Recoding(k);
  }

  static auto recode(const PerItem<U256>& scalars) { return PackedRecoding<Recoding>(scalars); }

  template <class Group = G>
  GB_INLINE decltype(auto) value(int position, const RecodingFor<Group, Recoding>& recoded) const {
    const auto digit = recoded[position];
    if constexpr (has_odd_digits) {
      return Group::negated_if(digit.negative, look_up<Config>(entry_[position], digit.index));
    } else {
      return look_up<Config>(entry_[position], digit.index);
    }
  }

  // Returns [2^(w position)]p.
  GB_INLINE static Entry shifted(Element p, int position) {
    GB_ROLLED
    for (int i = 0; i < position * window; ++i) G::twice(p);
    return G::to_entry(p);
  }

  // entry_[i][d] is [(d + 1) 2^(w i)]P, or with signed digits [(2 d + 1) 2^(w i)]P.
  Entry entry_[windows][digits];
};

}  // namespace gapsbench
