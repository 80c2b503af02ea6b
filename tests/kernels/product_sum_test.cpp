// Tests that lazily reduced sums of products equal the reduced ones, up to their stated bound.

#include "gapsbench/field/product_sum.hpp"

#include "gapsbench/field/mulx_routines.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

template <int Limb>
struct With : QuickConfig {
  static constexpr int cpu_limbs = Limb;
};

template <class F>
class ProductSums : public testing::Test {};

using Fields = testing::Types<sm9::Fq<With<32>>, sm9::Fq<With<64>>, Fq<bn254::Curve, With<32>>,
                              Fq<bls12_381::Curve, With<32>>, Fq<bls12_381::Curve, With<64>>>;
TYPED_TEST_SUITE(ProductSums, Fields, );

TYPED_TEST(ProductSums, EqualTheReducedProducts) {
  using F = TypeParam;
  using Sum = ProductSum<F>;
  RandomValues values;
  for (int i = 0; i < 2000; ++i) {
    const F a[] = {values.element<F>(), values.element<F>(), values.element<F>()};
    const F b[] = {values.element<F>(), values.element<F>(), values.element<F>()};
    const Sum dot = Sum::dot(a, b);
    const F expected = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    ASSERT_EQ(dot.reduce(), expected);
    ASSERT_EQ((Sum::product(a[0], a[1]) - dot.twice() + a[2] - b[0]).reduce(),
              a[0] * a[1] - expected.twice() + a[2] - b[0]);
  }
}

TYPED_TEST(ProductSums, ReachTheirStatedBoundOnEitherSide) {
  using F = TypeParam;
  using Sum = ProductSum<F>;
  RandomValues values;
  for (int i = 0; i < 50; ++i) {
    const F a{F::Prime::value - F::Integer::from(1)};
    const F b = i == 0 ? a : values.element<F>();
    Sum sum{};
    F expected{};
    for (u64 terms = 0; terms <= Sum::capacity; ++terms) {
      ASSERT_EQ(sum.reduce(), expected);
      ASSERT_EQ((-sum).reduce(), -expected);
      ASSERT_EQ((sum + a + a + a + a).reduce(), expected + a.twice().twice());
      sum = sum + Sum::product(a, b);
      expected = expected + a * b;
    }
  }
}

#if defined(__BMI2__) && defined(__ADX__)
// The largest moduli that the routines take, and one with many spare bits. None needs to be prime.
template <int Limbs, int SpareBits>
struct AllOnes {
  static constexpr UInt<Limbs> value = [] {
    UInt<Limbs> m = -UInt<Limbs>::from(1);
    m[Limbs - 1] >>= SpareBits;
    return m;
  }();
};

template <class Modulus>
class Routines : public testing::Test {};

using Moduli =
    testing::Types<AllOnes<8, 2>, AllOnes<12, 3>, AllOnes<12, 24>, BaseModulus<bn254::Curve>>;
TYPED_TEST_SUITE(Routines, Moduli, );

TYPED_TEST(Routines, AgreeWithTheField) {
  using F = Fp<TypeParam, QuickConfig>;
  using R = MulxRoutines<TypeParam>;
  RandomValues values;
  for (int i = 0; i < 1000; ++i) {
    const F a = values.element<F>();
    const F b = values.element<F>();
    F r{};
    F x{};
    F y{};
    R::add(r.limbs, a.limbs, b.limbs);
    ASSERT_EQ(r, a + b);
    R::subtract(r.limbs, a.limbs, b.limbs);
    ASSERT_EQ(r, a - b);
    R::template combine<127, -1>(r.limbs, a.limbs, b.limbs);
    ASSERT_EQ(r, times<127>(a) - b);
    R::sum_as_factor(x.limbs, a.limbs, b.limbs);
    R::difference_as_factor(y.limbs, a.limbs, b.limbs);
    R::multiply(r.limbs, x.limbs, y.limbs);
    ASSERT_EQ(r, a * a - b * b);
    R::negative_as_factor(y.limbs, b.limbs);
    R::multiply(r.limbs, x.limbs, a.limbs, y.limbs, b.limbs);
    ASSERT_EQ(r, (a + b) * a - b * b);
  }
}

TYPED_TEST(Routines, ReduceSumsUpToTheirStatedBoundsOnEitherSide) {
  using F = Fp<TypeParam, QuickConfig>;
  using R = MulxRoutines<TypeParam>;
  RandomValues values;
  for (int i = 0; i < 20; ++i) {
    const F a = i == 0 ? F{TypeParam::value - F::Integer::from(1)} : values.element<F>();
    const F x = values.element<F>();
    // The other factor is R - 1, so that a term is almost m R.
    const auto largest = -F::Integer::from(1);
    const F term = a * F{divide(largest, TypeParam::value).remainder};
    typename R::Sum product{};
    typename R::Sum positive{};
    R::product(product, a.limbs, largest);
    F expected{};
    for (int terms = 0; terms <= 240; terms += 4) {
      typename R::Sum negative{};
      R::template plus_times<-1>(negative, negative, positive);
      for (const auto& [sum, value] : {std::pair{positive, expected}, {negative, -expected}}) {
        F r{};
        R::reduce(r.limbs, sum);
        ASSERT_EQ(r, value);
        if (terms > 76) continue;
        R::template reduce_tripled<1>(r.limbs, sum, x.limbs);
        ASSERT_EQ(r, times<3>(value) + x.twice());
        R::template reduce_tripled<-1>(r.limbs, sum, x.limbs);
        ASSERT_EQ(r, times<3>(value) - x.twice());
      }
      R::template plus_times<3>(positive, positive, product);
      R::template plus_times<1>(positive, positive, product);
      expected = expected + times<4>(term);
    }
  }
}
#endif

}  // namespace
}  // namespace gapsbench
