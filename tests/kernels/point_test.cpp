// Tests the special cases of point addition that whole operations cannot reach, such as one point
// in two Jacobian forms.

#include "gapsbench/curve/membership.hpp"
#include "gapsbench/curve/p256.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

using Complete = WithAddition<QuickConfig, Addition::complete>;

template <class G>
class Point : public testing::Test {};

using Groups = testing::Types<sm9::G1<QuickConfig>, sm9::G1<Complete>, p256::Curve<Complete>>;
TYPED_TEST_SUITE(Point, Groups);

TYPED_TEST(Point, AddsEqualOppositeAndInfinitePoints) {
  using G = TypeParam;
  using F = decltype(G::generator().x);
  const auto expect_sum = [](Jacobian<F> sum, const auto& term, const Jacobian<F>& expected) {
    G::add(sum, term);
    EXPECT_EQ(sum.is_infinity(), expected.is_infinity());
    EXPECT_EQ(sum.to_affine().x, expected.to_affine().x);
    EXPECT_EQ(sum.to_affine().y, expected.to_affine().y);
  };
  const Affine<F> p = G::generator();
  const auto scaled = [&](u64 factor) {
    const F z = F::from_integer(U256::from(factor));
    return Jacobian<F>{p.x * z * z, p.y * z * z * z, z};
  };
  const Jacobian<F> a = scaled(3);
  const Jacobian<F> b = scaled(11);
  const Jacobian<F> infinity = G::identity();

  expect_sum(a, b, double_point<F>(a));
  expect_sum(a, p, double_point<F>(b));
  expect_sum(a, G::negated_if(true, b), infinity);
  expect_sum(a, G::negated_if(true, p), infinity);
  expect_sum(double_point<F>(a), G::negated_if(true, p), b);
  expect_sum(infinity, b, a);
  expect_sum(a, infinity, b);
  expect_sum(infinity, p, a);
  expect_sum(a, Affine<F>{}, b);
  expect_sum(infinity, Affine<F>{}, infinity);
  expect_sum(infinity, infinity, infinity);
  EXPECT_TRUE(double_point<F>(infinity).is_infinity());
  EXPECT_FALSE(double_point<F>(a).is_infinity());
}

// BLS12-377, whose curve y^2 = x^3 + 1 has points of the orders 2, 3 and 6 with small coordinates.
struct EvenCofactor : bls12_381::Curve {
  static constexpr i128 t = 0x8508c00000000001;
  static constexpr int b = 1;
};

TEST(Membership, APointOfOrderTwoIsNotTakenForInfinity) {
  using G = G1<EvenCofactor, Complete>;
  using F = G::F;
  const F one = F::one();
  for (const Affine<F>& p :
       {Affine<F>{-one, {}}, Affine<F>{{}, one}, Affine<F>{one.twice(), one.twice() + one}}) {
    EXPECT_TRUE(is_on_curve<G>(p));
    EXPECT_FALSE(is_member<G>(p));
  }
  EXPECT_TRUE(is_member<G>(Affine<F>{}));
}

}  // namespace
}  // namespace gapsbench
