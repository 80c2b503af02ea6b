// Inverts modulo a prime by divsteps (Bernstein and Yang, "Fast constant-time gcd computation and
// modular inversion", 2019), 30 steps at a time, without a branch on the data.
#pragma once

#include "gapsbench/field/montgomery.hpp"

namespace gapsbench {

template <class Modulus>
class Divsteps {
  static constexpr int n = limb_count<Modulus>;
  using Number = UInt<n>;
  using Long = UInt<n + 1>;

  // With delta starting at 1/2, this many steps suffice for a modulus of b bits, as Wuille's
  // analysis of convex hulls shows. That is 590 for 256 bits.
  static constexpr int step_count = (45907 * Modulus::value.bit_length() + 26313) / 19929;
  static constexpr int rounds = (step_count + 29) / 30;
  static_assert(n <= 14 && rounds <= 30, "a limb or the final reduction would overflow");

 public:
  // Returns scale / x mod m, or 0 for x = 0. Both arguments must be below the modulus m.
  GB_INLINE static Number divide(const Number& scale, const Number& x) {
    constexpr Number m = Modulus::value;
    GB_EXPECT(scale < m && x < m);
    // Throughout, d x = f scale and e x = g scale (mod m). At the end g = 0 and f = +-1.
    Signed f = split(m);
    Signed g = split(x);
    Signed d{};
    Signed e = split(scale);
    i32 delta = 0;  // The paper's delta minus 1/2.
    GB_ROLLED
    for (int round = 0; round < rounds; ++round) {
      const Matrix t = steps(delta, f.limb[0], g.limb[0]);
      const Signed next_f = combine<false>(t.u, f, t.v, g);
      const Signed next_d = combine<true>(t.u, d, t.v, e);
      g = combine<false>(t.q, f, t.r, g);
      e = combine<true>(t.q, d, t.r, e);
      f = next_f;
      d = next_d;
    }
    return reduce(join(d), f.limb[n] < 0);
  }

 private:
  using i32 = std::int32_t;
  using i64 = std::int64_t;
  static constexpr i32 low_30 = (1 << 30) - 1;

  // A signed integer in base 2^30. Only the top limb may be negative.
  struct Signed {
    i32 limb[n + 1];
  };

  // The transition matrix of 30 steps: 2^30 (f', g') = (u f + v g, q f + r g). Both |u| + |v| and
  // |q| + |r| are at most 2^30.
  struct Matrix {
    i32 u, v, q, r;
  };

  // Runs 30 steps, which depend only on the low bits of f and g.
  GB_INLINE static Matrix steps(i32& delta, u32 f, u32 g) {
    u32 u = 1;
    u32 v = 0;
    u32 q = 0;
    u32 r = 1;
    const auto step = [&](int /*index*/) GB_LAMBDA {
      // g odd: (f, g) becomes (g, (g - f) / 2) if delta > 0, else (f, (g + f) / 2).
      const u32 odd = -(g & 1);
      const u32 swap = odd & ~static_cast<u32>(delta >> 31);
      const u32 sign = (odd & 1) | swap;
      const auto mix = [&](u32& x, u32& y) GB_LAMBDA {
        const u32 old_y = y;
        y += sign * x;
        x = (x & ~swap) | (old_y & swap);
      };
      mix(f, g);
      mix(u, q);
      mix(v, r);
      delta = (delta ^ static_cast<i32>(swap)) + 1;
      g >>= 1;
      u <<= 1;
      v <<= 1;
    };
    // The steps are unrolled only six at a time: all 30 would crowd the multiplications out of the
    // instruction cache.
    repeat<5, false>([&](int /*index*/) GB_LAMBDA { repeat<6>(step); });
    return {static_cast<i32>(u), static_cast<i32>(v), static_cast<i32>(q), static_cast<i32>(r)};
  }

  // Returns (a x + b y) / 2^30. If Modular, a multiple of m of at most 2^29 m is added first, to
  // make the division exact. Each round therefore adds at most m / 2 to the bound on d and e.
  template <bool Modular>
  GB_INLINE static Signed combine(i32 a, const Signed& x, i32 b, const Signed& y) {
    constexpr Number m = Modulus::value;
    constexpr auto minus_inverse = static_cast<u32>(Montgomery<Modulus>::minus_inverse);
    Signed result;
    i64 sum = 0;
    const u32 low = static_cast<u32>(a) * x.limb[0] + static_cast<u32>(b) * y.limb[0];
    const i32 multiple = Modular ? static_cast<i32>(low * minus_inverse << 2) >> 2 : 0;
    repeat<n + 1>([&](int i) GB_LAMBDA {
      sum += i64{a} * x.limb[i] + i64{b} * y.limb[i];
      sum += i64{multiple} * static_cast<i32>(m.bits(30 * i, 30));
      if (i > 0) result.limb[i - 1] = static_cast<i32>(sum) & low_30;
      sum >>= 30;
    });
    result.limb[n] = static_cast<i32>(sum);
    return result;
  }

  GB_INLINE static Signed split(const Number& x) {
    Signed r;
    repeat<n + 1>([&](int i) GB_LAMBDA { r.limb[i] = static_cast<i32>(x.bits(30 * i, 30)); });
    return r;
  }

  GB_INLINE static Long join(const Signed& x) {
    Long r;
    repeat<n>([&](int i) GB_LAMBDA {
      r[i] = static_cast<u32>(x.limb[i]) >> (2 * i) | static_cast<u32>(x.limb[i + 1])
                                                          << (30 - 2 * i);
    });
    r[n] = static_cast<u32>(x.limb[n] >> (2 * n));
    return r;
  }

  // Returns d or -d modulo m, in [0, m). |d| must be below 16 m.
  GB_INLINE static Number reduce(const Long& d, bool negate) {
    constexpr Number m = Modulus::value;
    Long multiple = m.template slice<n + 1>() * Long::from(16);
    Long r = select(negate, multiple - d, multiple + d);
    GB_ROLLED
    for (int i = 0; i < 5; ++i) {
      const Long less = r - multiple;
      r = select(less.is_negative(), r, less);
      multiple = multiple.half();
    }
    return r.template slice<n>();
  }
};

}  // namespace gapsbench
