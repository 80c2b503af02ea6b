#include "pairing/line.hpp"
#include "support.hpp"
#include "tower/cyclotomic.hpp"

namespace gapsbench {
namespace {

using F2 = sm9::Fq2<Compact>;
using F12 = sm9::Fq12<Compact>;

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

F12 cyclotomic(Values& values) {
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
  Values values;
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
  Values values;
  const F12 a = values.element<F12>();
  F12 once = a;
  once.frobenius();
  EXPECT_EQ(once, power(a, sm9::Q::value));
  F12 twice = a;
  twice.frobenius<2>();
  EXPECT_EQ(twice, power(once, sm9::Q::value));
}

TEST(Tower, CyclotomicSquareEqualsPlain) {
  Values values;
  for (int i = 0; i < 100; ++i) {
    const F12 a = cyclotomic(values);
    F12 square = a;
    cyclotomic_square(square);
    ASSERT_EQ(square, times(a, a));
  }
}

TEST(Tower, SparseProductsEqualDense) {
  Values values;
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
