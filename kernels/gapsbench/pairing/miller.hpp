// Implements the Miller loop of the optimal ate pairing (GAPS, Algorithm 1).
#pragma once

#include "gapsbench/base/digits.hpp"
#include "gapsbench/base/lockstep.hpp"
#include "gapsbench/curve/g2.hpp"
#include "gapsbench/field/packed/packing.hpp"
#include "gapsbench/pairing/steps.hpp"
#include "gapsbench/pairing/steps_team.hpp"

namespace gapsbench {

// A value of the switch `miller_loop` expands the loop's count into digits at compile time.
template <class Policy>
concept MillerLoopPolicy = requires(U256 count) {
  { Policy::digits(count) } -> std::same_as<Digits>;
};

struct MillerLoop::binary {
  static constexpr Digits digits(const U256& count) { return binary_digits(count); }
};

struct MillerLoop::signed_ {
  static constexpr Digits digits(const U256& count) { return signed_digits(count); }
};

// The digits of the loop's count, without its sign. The count is 6t + 2 on a BN curve, and t on a
// BLS12 curve.
template <class Curve, class Config>
struct MillerLoopCount {
  GB_POLICY(MillerLoopPolicy, typename Config::miller_loop);
  static constexpr U256 count = is_bn<Curve> ? in_t<Curve>({6, 2}) : in_t<Curve>({1, 0});
  static constexpr Digits value = Config::miller_loop::digits(count.magnitude());
  static constexpr int lines = value.length + value.weight() - (is_bn<Curve> ? 0 : 2);
};

// Computes the loop's lines one after another from a running multiple of Q, and evaluates them at
// P. If the count is negative, the loop runs on -Q.
template <class F2, int Lanes = 1>
class FreshLines {
  using Part = Fq2On<typename F2::Curve, typename F2::Config, Lanes>;
  static constexpr bool on_minus_q = F2::Curve::t < 0;

 public:
  GB_INLINE FreshLines(const Affine<typename F2::Base>& p, const Affine<F2>& q)
      : point_(p, on_minus_q ? Affine<F2>{q.x, -q.y} : q), q_{{q.x, -q.y}, q} {}

  GB_INLINE Line<Part> tangent() { return point_.double_step(); }
  GB_INLINE Line<Part> chord(int digit) {
    return point_.add_step(q_[(digit > 0) != on_minus_q ? 1 : 0]);
  }

  // On a BN curve, two additions after the loop add pi(Q) and -pi^2(Q), where pi is the Frobenius
  // map.
  template <int Power>
  GB_INLINE Line<Part> last_chord() {
    return point_.add_step(twisted_frobenius<Power>(q_[2 - Power]));
  }

  // After the last line: whether Q, which must be a finite point of the twist, is in G2. T is then
  // [t]Q on a BLS12 curve, which must be pi(Q) as in membership.hpp. On a BN curve it must be
  // -pi^3(Q). That test's resultant is 36 N, and the twist has no point of order 2 or 3.
  GB_INLINE Flag<F2> proves_membership() const {
    constexpr bool on_bn = is_bn<typename F2::Curve>;
    const Affine<F2> image = twisted_frobenius<on_bn ? 3 : 1>(q_[on_bn ? 0 : 1]);
    const Homogeneous<F2> t = point_.point();
    return both(!t.z.is_zero(), both(t.x == F2::multiply_cold(image.x, t.z),
                                     t.y == F2::multiply_cold(image.y, t.z)));
  }

 private:
  std::conditional_t<Lanes == 1, MillerPoint<F2>, TeamMillerPoint<Part>> point_;
  Affine<F2> q_[2];  // -Q and Q
};

// Evaluates the Miller function of Q at P, which is 1 if either is infinity. Only the final
// exponentiation of the value is well defined: variants differ by factors that it removes.
template <class Curve, class Config, int Lanes = 1>
class MillerFunction {
  using F2 = Fq2<Curve, Config>;
  using F12 = Fq12On<Curve, Config, Lanes>;
  using Count = MillerLoopCount<Curve, Config>;
  using Product = typename Config::miller;
  GB_POLICY(LineProductPolicy, Product, F12, F2);

 public:
  GB_CALL static void evaluate(F12& f, const Affine<Fq<Curve, Config>>& p, const Affine<F2>& q) {
    if constexpr (Packable<F12>) {
      const auto of_pack = [](const auto& ps, const auto& qs) {
        Packed<F12> value;
        MillerFunction<Curve, InPack<Config>>::evaluate(value, ps, qs);
        return value;
      };
      if (computed_in_pack<F12>(PackCost::miller, nullptr, f, of_pack, p, q)) return;
    }
    FreshLines<F2, Lanes> lines(p, q);
    accumulate(f, lines);
    f.set_one_if(either(p.is_infinity(), q.is_infinity()));
  }

  // Runs the loop on the lines that `lines` returns, which are computed or stored.
  template <class Lines>
  GB_INLINE static void accumulate(F12& f, Lines& lines) {
    // The first iteration would only square 1, so f starts as its line.
    f = F12(lines.tangent().dense());
    constexpr int second_digit = Count::value[Count::value.length - 2];
    if constexpr (second_digit != 0) Product::multiply(f, lines.chord(second_digit));
    walk_digits<Count, Config::unroll == Unroll::loops, 2>([&](int digit) GB_LAMBDA {
      lockstep_barrier<Config>();
      if (digit == 0) {
        doubling(f, lines);
      } else {
        doubling_and_addition(f, lines, digit);
      }
    });
    if constexpr (is_bn<Curve>) {
      const auto first = lines.template last_chord<1>();
      Product::multiply(f, first, lines.template last_chord<2>());
    }
  }

 private:
  template <class Lines>
  GB_CALL static void doubling(F12& f, Lines& lines) {
    f.square();
    Product::multiply(f, lines.tangent());
  }

  template <class Lines>
  GB_CALL static void doubling_and_addition(F12& f, Lines& lines, int digit) {
    f.square();
    const auto tangent = lines.tangent();
    Product::multiply(f, tangent, lines.chord(digit));
  }
};

}  // namespace gapsbench
