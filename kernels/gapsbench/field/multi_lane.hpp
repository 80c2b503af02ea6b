// Implements a prime field with each number spread over 1, 2 or 4 neighbouring lanes,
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
  using Constants = typename F::Constants;
  static constexpr int lanes = Count;
  static constexpr bool in_registers = true;

  MultiLaneElement() = default;
  GB_INLINE explicit MultiLaneElement(const F& x) : parts_(split(x.limbs)) {}

  GB_INLINE static MultiLaneElement one() { return MultiLaneElement(F::one()); }

  // Gathers the limbs of all lanes into one element.
  GB_INLINE F whole() const {
    F x;
    repeat<Count>([&](int lane) GB_LAMBDA {
      const Part part = parts_.at(lane);
      repeat<n>([&](int i) GB_LAMBDA { x.limbs[lane * n + i] = part[i]; });
    });
    return x;
  }

  GB_INLINE bool is_zero() const {
    return parts_.ballot([](const Part& own) GB_LAMBDA { return !own.is_zero(); }) == 0;
  }

  GB_INLINE friend MultiLaneElement select(bool first, const MultiLaneElement& a,
                                           const MultiLaneElement& b) {
    return MultiLaneElement(Lanewise<Part>::of(
        [&](int lane) GB_LAMBDA { return select(first, a.parts_.own(lane), b.parts_.own(lane)); }));
  }

  GB_INLINE MultiLaneElement operator+(const MultiLaneElement& b) const {
    return MultiLaneElement(below_modulus(lanewise_sum(parts_, b.parts_), 0));
  }

  GB_INLINE MultiLaneElement operator-(const MultiLaneElement& b) const {
    const Resolved difference = with_borrows(lanewise_difference(parts_, b.parts_));
    const Lanewise<Part> m = split(modulus().limbs);
    const auto addend = Lanewise<Part>::of(
        [&](int lane) GB_LAMBDA { return select(difference.carry != 0, m.own(lane), Part{}); });
    return MultiLaneElement(with_carries(lanewise_sum(difference.parts, addend)).parts);
  }

  GB_INLINE MultiLaneElement operator*(const MultiLaneElement& b) const {
    const Lanewise<Part> m = split(modulus().limbs);
    auto t = Lanewise<Sum>::of([](int /*lane*/) GB_LAMBDA { return Sum{}; });
    repeat<8>([&](int i) GB_LAMBDA {
      t = with_row<true>(t, parts_, limb(b.parts_, i % n).at(i / n));
      t = with_row<false>(t, m, lowest(t).at(0) * static_cast<u32>(modulus().minus_inverse));
      t = shifted(t);
    });
    return MultiLaneElement(reduced(t));
  }

  GB_INLINE MultiLaneElement twice() const { return *this + *this; }
  GB_INLINE MultiLaneElement square() const { return *this * *this; }

  // Inverse::fermat multiplies by this name.
  GB_INLINE static MultiLaneElement multiply_cold(const MultiLaneElement& a,
                                                  const MultiLaneElement& b) {
    return a * b;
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

  // A sum or difference of whole numbers, and its carry or borrow, which is 0 or 1.
  struct Resolved {
    Lanewise<Part> parts;
    u32 carry;
  };

  GB_INLINE explicit MultiLaneElement(const Lanewise<Part>& parts) : parts_(parts) {}

  GB_INLINE static const auto& modulus() { return modulus_data<AtRunTime<typename F::Prime>>(); }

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

  GB_INLINE static Lanewise<Pending> lanewise_sum(const Lanewise<Part>& a,
                                                  const Lanewise<Part>& b) {
    return Lanewise<Pending>::of([&](int lane) GB_LAMBDA {
      Part part = a.own(lane);
      const bool carries = LimbChains::add(part, b.own(lane)) != 0;
      return Pending{part, carries};
    });
  }

  GB_INLINE static Lanewise<Pending> lanewise_difference(const Lanewise<Part>& a,
                                                         const Lanewise<Part>& b) {
    return Lanewise<Pending>::of([&](int lane) GB_LAMBDA {
      Part part = a.own(lane);
      const bool borrows = LimbChains::sub(part, b.own(lane)) != 0;
      return Pending{part, borrows};
    });
  }

  GB_INLINE static Resolved with_carries(const Lanewise<Pending>& x) {
    const u32 carries = ripple(x, -Part{1});
    const auto part = [&](int lane)
                          GB_LAMBDA { return x.own(lane).part + Part{carries >> lane & 1}; };
    return {Lanewise<Part>::of(part), carries >> Count};
  }

  GB_INLINE static Resolved with_borrows(const Lanewise<Pending>& x) {
    const u32 borrows = ripple(x, Part{});
    const auto part = [&](int lane)
                          GB_LAMBDA { return x.own(lane).part - Part{borrows >> lane & 1}; };
    return {Lanewise<Part>::of(part), borrows >> Count};
  }

  // Reduces sum + 2^256 top, which must be below 2m, to below m.
  GB_INLINE static Lanewise<Part> below_modulus(const Lanewise<Pending>& sum, u32 top) {
    const Resolved x = with_carries(sum);
    const Resolved less = with_borrows(lanewise_difference(x.parts, split(modulus().limbs)));
    const bool fits = top + x.carry >= less.carry;
    return Lanewise<Part>::of(
        [&](int lane) GB_LAMBDA { return select(fits, less.parts.own(lane), x.parts.own(lane)); });
  }

  // Reduces the running sum, which must be below 2m, to below m.
  GB_INLINE static Lanewise<Part> reduced(const Lanewise<Sum>& sum) {
    const auto t =
        Lanewise<UInt<n + 1>>::of([&](int lane) GB_LAMBDA { return joined(sum.own(lane)); });
    const Lanewise<u32> over = limb(t, n);
    const auto sums = Lanewise<Pending>::of([&](int lane) GB_LAMBDA {
      const u32 below = over.at((lane + Count - 1) % Count);
      Part part = t.own(lane).template slice<n>();
      const bool carries = Count > 1 && LimbChains::add(part, Part{lane > 0 ? below : 0}) != 0;
      return Pending{part, carries};
    });
    return below_modulus(sums, over.at(Count - 1));
  }

  Lanewise<Part> parts_;
};

}  // namespace gapsbench
