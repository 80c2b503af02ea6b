// Tests that lazily reduced sums of products equal the reduced ones, up to their stated bound.

#include "gapsbench/field/product_sum.hpp"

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

}  // namespace
}  // namespace gapsbench
