// Tests Fq12's squarings, sparse products, Frobenius maps and teams against its plain product.

#include "gapsbench/base/digits.hpp"
#include "gapsbench/pairing/line.hpp"
#include "gapsbench/tower/cyclotomic.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

using F2 = sm9::Fq2<QuickConfig>;
using F12 = sm9::Fq12<QuickConfig>;
using Team = Fp12Team<F2>;

struct Lazy : QuickConfig {
  using fq6_mul = Fq6Mul::lazy;
  static constexpr int cpu_limbs = 32;
};

F12 times(F12 a, const F12& b) {
  a *= b;
  return a;
}

F12 power(const F12& base, const U256& exponent) {
  F12 r = F12::one();
  for (int i = 255; i >= 0; --i) {
    r *= r;
    if (exponent.bit(i) != 0) r *= base;
  }
  return r;
}

F12 cyclotomic(RandomValues& values) {
  F12 f = values.element<F12>();
  F12 g = f;
  g.invert();
  f.conjugate();
  f *= g;
  g = f;
  g.frobenius<2>();
  return times(f, g);
}

TEST(Tower, SquaresAndInverts) {
  RandomValues values;
  for (int i = 0; i < 200; ++i) {
    const F12 a = values.element<F12>();
    F12 square = a;
    square.square();
    ASSERT_EQ(square, times(a, a));
    ASSERT_EQ(a.c0.square(), a.c0 * a.c0);
    F12 inverse = a;
    inverse.invert();
    ASSERT_EQ(times(a, inverse), F12::one());
  }
}

TEST(Tower, FrobeniusIsThePowerQ) {
  RandomValues values;
  const F12 a = values.element<F12>();
  F12 once = a;
  once.frobenius();
  EXPECT_EQ(once, power(a, sm9::Q::value));
  F12 twice = a;
  twice.frobenius<2>();
  EXPECT_EQ(twice, power(once, sm9::Q::value));
}

TEST(Tower, CyclotomicSquareEqualsPlain) {
  RandomValues values;
  for (int i = 0; i < 100; ++i) {
    const F12 a = cyclotomic(values);
    F12 square = a;
    cyclotomic_square(square);
    ASSERT_EQ(square, times(a, a));
  }
}

TEST(Tower, SparseProductsEqualDense) {
  RandomValues values;
  const auto line = [&] {
    return Line<F2>{values.element<F2>(), values.element<F2>(), values.element<F2>()};
  };
  for (int i = 0; i < 200; ++i) {
    const Line<F2> l = line();
    const Line<F2> m = line();
    ASSERT_EQ(multiply_lines(l, m), times(l.dense(), m.dense()));
    const F12 a = values.element<F12>();
    F12 sparse = a;
    multiply_sparse(sparse, l);
    ASSERT_EQ(sparse, times(a, l.dense()));
    F12 summed = a;
    multiply_by_sums(summed, l);
    ASSERT_EQ(summed, sparse);
    Team team(a);
    multiply_by_sums(team, l);
    ASSERT_EQ(team.whole(), sparse);
  }
}

TEST(Tower, CompressedSquaringsLoseNothing) {
  RandomValues values;
  for (int i = 0; i < 50; ++i) {
    F12 plain = i == 0 ? F12::one() : cyclotomic(values);
    F12 compressed = plain;
    for (int j = 0; j < 3; ++j) {
      plain.square();
      cyclotomic_square<true>(compressed);
    }
    decompress(compressed);
    ASSERT_EQ(compressed, plain);
  }
}

TEST(Tower, LazyReductionChangesNoResult) {
  using Lazy12 = sm9::Fq12<Lazy>;
  RandomValues values;
  for (int i = 0; i < 200; ++i) {
    const F12 a = values.element<F12>();
    const F12 b = values.element<F12>();
    auto product = std::bit_cast<Lazy12>(a);
    product *= std::bit_cast<Lazy12>(b);
    ASSERT_EQ(std::bit_cast<F12>(product), times(a, b));
    // Outside the cyclotomic subgroup the result is no square, but both forms must still agree.
    F12 eager = a;
    auto lazy = std::bit_cast<Lazy12>(a);
    cyclotomic_square(eager);
    cyclotomic_square(lazy);
    ASSERT_EQ(std::bit_cast<F12>(lazy), eager);
  }
}

TEST(Tower, ATeamAgreesWithOneLane) {
  RandomValues values;
  for (int i = 0; i < 100; ++i) {
    const F12 a = values.element<F12>();
    const F12 b = values.element<F12>();
    const auto agree = [&](const auto& change) {
      F12 alone = a;
      Team team(a);
      change(alone, b);
      change(team, Team(b));
      return team.whole() == alone;
    };
    ASSERT_TRUE(agree([](auto& f, const auto& g) { f *= g; }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f *= f; }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.square(); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { cyclotomic_square(f); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.conjugate(); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.invert(); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.frobenius(); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.template frobenius<2>(); }));
  }
}

TEST(Digits, LoopCountHasThePapersWeights) {
  const U256 count = sm9::in_t({6, 2});
  for (const auto& [digits, weight] :
       {std::pair{binary_digits(count), 16}, {signed_digits(count), 11}}) {
    U256 value{};
    int nonzero = 0;
    for (int i = digits.length - 1; i >= 0; --i) {
      value = value + value + sm9::in_t({digits[i]});
      nonzero += digits[i] * digits[i];
    }
    EXPECT_EQ(value, count);
    EXPECT_EQ(nonzero, weight);
    EXPECT_EQ(digits.length, 66);
  }
}

}  // namespace
}  // namespace gapsbench
