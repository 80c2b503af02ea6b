// Montgomery multiplication with one number over 1, 2 or 4 neighbouring lanes: the method that gECC
// measures as CGBN. A row of the product and one of the reduction alternate, on one accumulator.
#pragma once

#include "base/unison.hpp"
#include "field/fp.hpp"

namespace gapsbench {

template <class F, int Count>
class OnLanes {
  static constexpr int n = 8 / Count;
  template <class T>
  using Each = Spread<T, Count>;
  using Part = UInt<n>;
  using Sum = UInt<n + 2>;  // What passes a lane's limbs waits there until the end.

 public:
  static constexpr int lanes = Count;

  GB_INLINE explicit OnLanes(const F& x) : parts_(split(x.limbs)) {}

  GB_INLINE F whole() const {
    F x;
    repeat<Count>([&](int lane) GB_LAMBDA {
      const Part part = parts_.at(lane);
      repeat<n>([&](int i) GB_LAMBDA { x.limbs[lane * n + i] = part[i]; });
    });
    return x;
  }

  GB_INLINE OnLanes operator*(const OnLanes& b) const {
    constexpr U256 modulus = F::Constants::modulus;
    const Each<Part> m = split(modulus);
    auto t = Each<Sum>::of([](int /*lane*/) GB_LAMBDA { return Sum{}; });
    repeat<8>([&](int i) GB_LAMBDA {
      t = with_row(t, parts_, limb(b.parts_, i % n).at(i / n));
      t = with_row(t, m, limb(t, 0).at(0) * static_cast<u32>(F::Constants::minus_inverse));
      t = shifted(t);
    });
    OnLanes r = *this;
    r.parts_ = reduced(t, m);
    return r;
  }

 private:
  // A lane's sum or difference, before the carry from below.
  struct Pending {
    Part part;
    bool carries;
  };

  GB_INLINE static Each<Part> split(const U256& x) {
    return Each<Part>::of([&](int lane) GB_LAMBDA {
      Part part{};
      repeat<8>([&](int i) GB_LAMBDA { part[i % n] = i / n == lane ? x[i] : part[i % n]; });
      return part;
    });
  }

  template <class T>
  GB_INLINE static Each<u32> limb(const Each<T>& x, int i) {
    return Each<u32>::of([&](int lane) GB_LAMBDA { return x.own(lane)[i]; });
  }

  GB_INLINE static Each<Sum> with_row(const Each<Sum>& before, const Each<Part>& x, u32 y) {
    return Each<Sum>::of([&](int lane) GB_LAMBDA {
      Sum t = before.own(lane);
      const Part& a = x.own(lane);
      repeat<2>([&](int first) GB_LAMBDA {
        Ptx ptx;
        repeat<n / 2>([&](int link) GB_LAMBDA {
          const int j = first + 2 * link;
          t[j] = link == 0 ? ptx.mad_lo_cc(a[j], y, t[j]) : ptx.madc_lo_cc(a[j], y, t[j]);
          t[j + 1] = ptx.madc_hi_cc(a[j], y, t[j + 1]);
        });
        if (first == 0) t[n] = ptx.addc_cc(t[n], 0);
        t[n + 1] = ptx.addc(t[n + 1], 0);
      });
      return t;
    });
  }

  // Down by a limb. The top lane takes the bottom one's, which is zero.
  GB_INLINE static Each<Sum> shifted(const Each<Sum>& t) {
    const Each<u32> lowest = limb(t, 0);
    return Each<Sum>::of([&](int lane) GB_LAMBDA {
      Sum r = t.own(lane).template slice<n + 2, 1>();
      if constexpr (Count > 1) {
        const u32 incoming = lowest.at((lane + 1) % Count);
        Ptx ptx;
        r[n - 1] = ptx.add_cc(r[n - 1], incoming);
        r[n] = ptx.addc(r[n], 0);
      }
      return r;
    });
  }

  // Bit i is the carry into lane i. A lane whose part is `passing` hands on what it gets.
  GB_INLINE static u32 ripple(const Each<Pending>& x, const Part& passing) {
    const u32 made = x.ballot([](const Pending& own) GB_LAMBDA { return own.carries; });
    if constexpr (Count == 1) return made << 1;
    const u32 passed = x.ballot([&](const Pending& own) GB_LAMBDA { return own.part == passing; });
    return ((made << 1) + passed) ^ passed;
  }

  // From below 2m to below m.
  GB_INLINE static Each<Part> reduced(const Each<Sum>& t, const Each<Part>& m) {
    const Each<u32> over = limb(t, n);
    const auto sums = Each<Pending>::of([&](int lane) GB_LAMBDA {
      const u32 below = over.at((lane + Count - 1) % Count);
      Part part = t.own(lane).template slice<n>();
      const bool carries = Count > 1 && LimbChains::add(part, Part{lane > 0 ? below : 0}) != 0;
      return Pending{part, carries};
    });
    const u32 carries = ripple(sums, -Part{1});
    const auto x = Each<Part>::of(
        [&](int lane) GB_LAMBDA { return sums.own(lane).part + Part{carries >> lane & 1}; });
    const auto less = Each<Pending>::of([&](int lane) GB_LAMBDA {
      Part part = x.own(lane);
      const bool borrows = LimbChains::sub(part, m.own(lane)) != 0;
      return Pending{part, borrows};
    });
    const u32 borrows = ripple(less, Part{});
    const bool fits = over.at(Count - 1) + (carries >> Count) >= (borrows >> Count);
    return Each<Part>::of([&](int lane) GB_LAMBDA {
      return select(fits, less.own(lane).part - Part{borrows >> lane & 1}, x.own(lane));
    });
  }

  Each<Part> parts_;
};

}  // namespace gapsbench
