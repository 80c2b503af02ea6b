// Implements Montgomery multiplication with each number spread over 1, 2 or 4 neighbouring lanes,
// which is the method that gECC measures as CGBN. A row of the product alternates with a row of the
// reduction, and after each pair of rows the sum is shifted down by a limb. As in CGBN, the modulus
// is data.
#pragma once

#include "gapsbench/base/team.hpp"
#include "gapsbench/field/fp.hpp"

namespace gapsbench {

template <class F, int Count>
class MultiLaneElement {
  static constexpr int n = 8 / Count;
  template <class T>
  using Lanewise = PerLane<T, Count>;
  using Part = UInt<n>;

 public:
  static constexpr int lanes = Count;

  GB_INLINE explicit MultiLaneElement(const F& x) : parts_(split(x.limbs)) {}

  // Gathers the limbs of all lanes into one element.
  GB_INLINE F whole() const {
    F x;
    repeat<Count>([&](int lane) GB_LAMBDA {
      const Part part = parts_.at(lane);
      repeat<n>([&](int i) GB_LAMBDA { x.limbs[lane * n + i] = part[i]; });
    });
    return x;
  }

  GB_INLINE MultiLaneElement operator*(const MultiLaneElement& b) const {
    const ModulusData& modulus = modulus_data<AtRunTime<typename F::Prime>>();
    const Lanewise<Part> m = split(modulus.limbs);
    auto t = Lanewise<Sum>::of([](int /*lane*/) GB_LAMBDA { return Sum{}; });
    repeat<8>([&](int i) GB_LAMBDA {
      t = with_row<true>(t, parts_, limb(b.parts_, i % n).at(i / n));
      t = with_row<false>(t, m, lowest(t).at(0) * static_cast<u32>(modulus.minus_inverse));
      t = shifted(t);
    });
    MultiLaneElement r = *this;
    r.parts_ = reduced(t, m);
    return r;
  }

 private:
  // A lane's share of the running sum, with the value even + stray + 2^32 odd. The split makes
  // every product land on an aligned register pair, as in limb_chains.hpp. What overflows a lane's
  // n limbs stays in that lane until the end.
  struct Sum {
    UInt<n + 1> even, odd;
    u32 stray;
  };

  // A lane's sum or difference and its carry out, before the carry from the lane below is applied.
  struct Pending {
    Part part;
    bool carries;
  };

  GB_INLINE static Lanewise<Part> split(const U256& x) {
    return Lanewise<Part>::of([&](int lane) GB_LAMBDA {
      Part part{};
      repeat<8>([&](int i) GB_LAMBDA { part[i % n] = i / n == lane ? x[i] : part[i % n]; });
      return part;
    });
  }

  template <class T>
  GB_INLINE static Lanewise<u32> limb(const Lanewise<T>& x, int i) {
    return Lanewise<u32>::of([&](int lane) GB_LAMBDA { return x.own(lane)[i]; });
  }

  GB_INLINE static Lanewise<u32> lowest(const Lanewise<Sum>& t) {
    return Lanewise<u32>::of([&](int lane) GB_LAMBDA { return t.own(lane).even[0]; });
  }

  // Adds y * (a[First], a[First + 2], ...) to t, in one carry chain.
  template <int First, bool CarryIn>
  GB_INLINE static void chain(Ptx& ptx, UInt<n + 1>& t, const Part& a, u32 y) {
    repeat<n / 2>([&](int pair) GB_LAMBDA {
      const int j = 2 * pair;
      const u32 x = a[j + First];
      t[j] = pair == 0 && !CarryIn ? ptx.mad_lo_cc(x, y, t[j]) : ptx.madc_lo_cc(x, y, t[j]);
      t[j + 1] = ptx.madc_hi_cc(x, y, t[j + 1]);
    });
    t[n] = ptx.addc(t[n], 0);
  }

  // Returns before + x y. If AddsStray, the row also adds in the stray limb.
  template <bool AddsStray>
  GB_INLINE static Lanewise<Sum> with_row(const Lanewise<Sum>& before, const Lanewise<Part>& x,
                                          u32 y) {
    return Lanewise<Sum>::of([&](int lane) GB_LAMBDA {
      Sum t = before.own(lane);
      Ptx ptx;
      if constexpr (AddsStray) t.even[0] = ptx.add_cc(t.even[0], t.stray);
      chain<1, AddsStray>(ptx, t.odd, x.own(lane), y);
      chain<0, false>(ptx, t.even, x.own(lane), y);
      return Sum{t.even, t.odd, 0};
    });
  }

  // Shifts the sum down by a limb, so the even and odd parts change places. The top lane receives
  // the bottom lane's lowest limb, which is zero.
  GB_INLINE static Lanewise<Sum> shifted(const Lanewise<Sum>& t) {
    const Lanewise<u32> leaving = lowest(t);
    return Lanewise<Sum>::of([&](int lane) GB_LAMBDA {
      const Sum& old = t.own(lane);
      Sum r{old.odd, old.even.template slice<n + 1, 2>(), old.even[1]};
      if constexpr (Count > 1) {
        const u32 incoming = leaving.at((lane + 1) % Count);
        Ptx ptx;
        r.odd[n - 2] = ptx.add_cc(r.odd[n - 2], incoming);
        r.odd[n - 1] = ptx.addc(0, 0);
      }
      return r;
    });
  }

  GB_INLINE static UInt<n + 1> joined(Sum t) {
    UInt<n + 1> others{t.stray};
    repeat<n>([&](int i) GB_LAMBDA { others[i + 1] = t.odd[i]; });
    LimbChains::add(t.even, others);
    return t.even;
  }

  // Resolves the carries between lanes: bit i of the result is the carry into lane i. A lane whose
  // part equals `passing` propagates the carry that it receives.
  GB_INLINE static u32 ripple(const Lanewise<Pending>& x, const Part& passing) {
    const u32 made = x.ballot([](const Pending& own) GB_LAMBDA { return own.carries; });
    if constexpr (Count == 1) return made << 1;
    const u32 passed = x.ballot([&](const Pending& own) GB_LAMBDA { return own.part == passing; });
    return ((made << 1) + passed) ^ passed;
  }

  // Reduces a sum below 2m to below m.
  GB_INLINE static Lanewise<Part> reduced(const Lanewise<Sum>& sum, const Lanewise<Part>& m) {
    const auto t =
        Lanewise<UInt<n + 1>>::of([&](int lane) GB_LAMBDA { return joined(sum.own(lane)); });
    const Lanewise<u32> over = limb(t, n);
    const auto sums = Lanewise<Pending>::of([&](int lane) GB_LAMBDA {
      const u32 below = over.at((lane + Count - 1) % Count);
      Part part = t.own(lane).template slice<n>();
      const bool carries = Count > 1 && LimbChains::add(part, Part{lane > 0 ? below : 0}) != 0;
      return Pending{part, carries};
    });
    const u32 carries = ripple(sums, -Part{1});
    const auto x = Lanewise<Part>::of(
        [&](int lane) GB_LAMBDA { return sums.own(lane).part + Part{carries >> lane & 1}; });
    const auto less = Lanewise<Pending>::of([&](int lane) GB_LAMBDA {
      Part part = x.own(lane);
      const bool borrows = LimbChains::sub(part, m.own(lane)) != 0;
      return Pending{part, borrows};
    });
    const u32 borrows = ripple(less, Part{});
    const bool fits = over.at(Count - 1) + (carries >> Count) >= (borrows >> Count);
    return Lanewise<Part>::of([&](int lane) GB_LAMBDA {
      return select(fits, less.own(lane).part - Part{borrows >> lane & 1}, x.own(lane));
    });
  }

  Lanewise<Part> parts_;
};

}  // namespace gapsbench
