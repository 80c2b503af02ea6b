// Tests Fq12's squarings, sparse products, Frobenius maps and teams against its plain product.

#include "gapsbench/base/digits.hpp"
#include "gapsbench/pairing/line.hpp"
#include "gapsbench/tower/cyclotomic.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

template <class Curve>
class Tower : public testing::Test {};

TYPED_TEST_SUITE(Tower, PairingCurves, );

struct Lazy : QuickConfig {
  using fq6_mul = Fq6Mul::lazy;
  static constexpr int cpu_limbs = 32;
};

struct Routines : QuickConfig {
  using fq2_mul = Fq2Mul::lazy;
  using fq6_mul = Fq6Mul::lazy;
  static constexpr auto cpu_mul = CpuMul::routines;
};

template <class F12>
F12 product_of(F12 a, const F12& b) {
  a *= b;
  return a;
}

template <class F12, int N>
F12 power(const F12& base, const UInt<N>& exponent) {
  F12 r = F12::one();
  for (int i = 32 * N - 1; i >= 0; --i) {
    r *= r;
    if (exponent.bit(i) != 0) r *= base;
  }
  return r;
}

template <class F12>
F12 cyclotomic(RandomValues& values) {
  F12 f = values.element<F12>();
  F12 g = f;
  g.invert();
  f.conjugate();
  f *= g;
  g = f;
  g.template frobenius<2>();
  return product_of(f, g);
}

TYPED_TEST(Tower, SquaresAndInverts) {
  using F12 = Fq12<TypeParam, QuickConfig>;
  RandomValues values;
  for (int i = 0; i < 50; ++i) {
    const F12 a = values.element<F12>();
    F12 square = a;
    square.square();
    ASSERT_EQ(square, product_of(a, a));
    ASSERT_EQ(a.c0.square(), a.c0 * a.c0);
    F12 inverse = a;
    inverse.invert();
    ASSERT_EQ(product_of(a, inverse), F12::one());
  }
}

TYPED_TEST(Tower, FrobeniusIsThePowerQ) {
  using F12 = Fq12<TypeParam, QuickConfig>;
  RandomValues values;
  const F12 a = values.element<F12>();
  F12 once = a;
  once.frobenius();
  EXPECT_EQ(once, power(a, BaseModulus<TypeParam>::value));
  F12 twice = a;
  twice.template frobenius<2>();
  EXPECT_EQ(twice, power(once, BaseModulus<TypeParam>::value));
}

TYPED_TEST(Tower, CyclotomicSquareEqualsPlain) {
  using F12 = Fq12<TypeParam, QuickConfig>;
  RandomValues values;
  for (int i = 0; i < 25; ++i) {
    const F12 a = cyclotomic<F12>(values);
    F12 square = a;
    cyclotomic_square(square);
    ASSERT_EQ(square, product_of(a, a));
  }
}

TYPED_TEST(Tower, SparseProductsEqualDense) {
  using F2 = Fq2<TypeParam, QuickConfig>;
  using F12 = Fq12<TypeParam, QuickConfig>;
  using Team = Fp12Team<Fq2<TypeParam, QuickConfig>>;
  RandomValues values;
  const auto line = [&] {
    return Line<F2>{values.element<F2>(), values.element<F2>(), values.element<F2>()};
  };
  for (int i = 0; i < 50; ++i) {
    const Line<F2> l = line();
    const Line<F2> m = line();
    ASSERT_EQ(multiply_lines(l, m), product_of(l.dense(), m.dense()));
    const F12 a = values.element<F12>();
    F12 sparse = a;
    multiply_sparse(sparse, l);
    ASSERT_EQ(sparse, product_of(a, l.dense()));
    F12 lazy = a;
    multiply_sparse_lazily(lazy, l);
    ASSERT_EQ(lazy, sparse);
    F12 summed = a;
    multiply_by_sums(summed, l);
    ASSERT_EQ(summed, sparse);
    Team team(a);
    multiply_by_sums(team, l);
    ASSERT_EQ(team.whole(), sparse);
  }
}

TYPED_TEST(Tower, CompressedSquaringsLoseNothing) {
  using F12 = Fq12<TypeParam, QuickConfig>;
  RandomValues values;
  for (int i = 0; i < 50; ++i) {
    F12 plain = i == 0 ? F12::one() : cyclotomic<F12>(values);
    F12 compressed = plain;
    for (int j = 0; j < 3; ++j) {
      plain.square();
      cyclotomic_square<true>(compressed);
    }
    decompress(compressed);
    ASSERT_EQ(compressed, plain);
  }
}

TYPED_TEST(Tower, LazyReductionChangesNoResult) {
  using F12 = Fq12<TypeParam, QuickConfig>;
  using Lazy12 = Fq12<TypeParam, Lazy>;
  RandomValues values;
  for (int i = 0; i < 50; ++i) {
    const F12 a = values.element<F12>();
    const F12 b = values.element<F12>();
    auto product = std::bit_cast<Lazy12>(a);
    product *= std::bit_cast<Lazy12>(b);
    ASSERT_EQ(std::bit_cast<F12>(product), product_of(a, b));
    // Outside the cyclotomic subgroup the result is no square, but both forms must still agree.
    F12 eager = a;
    auto lazy = std::bit_cast<Lazy12>(a);
    cyclotomic_square(eager);
    cyclotomic_square(lazy);
    ASSERT_EQ(std::bit_cast<F12>(lazy), eager);
  }
}

template <class Curve>
void check_routines() {
  using F12 = Fq12<Curve, QuickConfig>;
  using Other = Fq12<Curve, Routines>;
  ASSERT_EQ((Fq2<Curve, Routines>::by_routines), has_mulx);
  RandomValues values;
  for (int i = 0; i < 100; ++i) {
    const F12 a = values.element<F12>();
    const F12 b = values.element<F12>();
    const auto agree = [&](const auto& change) {
      F12 expected = a;
      auto other = std::bit_cast<Other>(a);
      change(expected, b);
      change(other, std::bit_cast<Other>(b));
      return std::bit_cast<F12>(other) == expected;
    };
    ASSERT_TRUE(agree([](auto& f, const auto& g) { f *= g; }));
    ASSERT_TRUE(agree([](auto& f, const auto& g) {
      multiply_by_sums(f, Line<decltype(g.c0.c0)>{g.c0.c0, g.c0.c1, g.c0.c2});
    }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.square(); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { cyclotomic_square(f); }));
    ASSERT_TRUE(agree([](auto& f, const auto& /*g*/) { f.invert(); }));
  }
}

TEST(Fq2Routines, ChangeNoResultOnBn254) { check_routines<bn254::Curve>(); }
TEST(Fq2Routines, ChangeNoResultOnBls12) { check_routines<bls12_381::Curve>(); }

TYPED_TEST(Tower, ATeamAgreesWithOneLane) {
  using WarpTeam = Fq12On<TypeParam, QuickConfig, warp_team_lanes>;
  using F12 = Fq12<TypeParam, QuickConfig>;
  using Team = Fp12Team<Fq2<TypeParam, QuickConfig>>;
  RandomValues values;
  for (int i = 0; i < 25; ++i) {
    const F12 a = values.element<F12>();
    const F12 b = values.element<F12>();
    const auto agree = [&](const auto& change) {
      F12 alone = a;
      Team team(a);
      change(alone, b);
      change(team, Team(b));
      WarpTeam warp(a);
      change(warp, WarpTeam(b));
      return team.whole() == alone && warp.whole() == alone;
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
  const U256 count = in_t<sm9::Curve>({6, 2});
  for (const auto& [digits, weight] :
       {std::pair{binary_digits(count), 16}, {signed_digits(count), 11}}) {
    U256 value{};
    int nonzero = 0;
    for (int i = digits.length - 1; i >= 0; --i) {
      value = value + value + U256::from_signed(digits[i]);
      nonzero += digits[i] * digits[i];
    }
    EXPECT_EQ(value, count);
    EXPECT_EQ(nonzero, weight);
    EXPECT_EQ(digits.length, 66);
  }
}

}  // namespace
}  // namespace gapsbench
