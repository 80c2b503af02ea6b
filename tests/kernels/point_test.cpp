// Tests the special cases of point addition that whole operations cannot reach, such as one point
// in two Jacobian forms.

#include "gapsbench/curve/sm9_g1.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

using G = sm9::G1<QuickConfig>;
using F = G::F;

void expect_same(const Jacobian<F>& a, const Jacobian<F>& b) {
  EXPECT_EQ(a.is_infinity(), b.is_infinity());
  EXPECT_EQ(a.to_affine().x, b.to_affine().x);
  EXPECT_EQ(a.to_affine().y, b.to_affine().y);
}

TEST(Point, AddsEqualOppositeAndInfinitePoints) {
  const Affine<F> p{-F::one(), F::one().twice()};  // 2^2 = (-1)^3 + 5
  const auto scaled = [&](u64 factor) {
    const F z = F::from_integer(U256::from(factor));
    return Jacobian<F>{p.x * z * z, p.y * z * z * z, z};
  };
  const Jacobian<F> a = scaled(3);
  const Jacobian<F> b = scaled(11);
  const Jacobian<F> infinity = G::identity();

  expect_same(add_points<F>(a, b), double_point<F>(a));
  expect_same(add_affine<F>(a, p), double_point<F>(b));
  expect_same(add_points<F>(a, G::negated_if(true, b)), infinity);
  expect_same(add_affine<F>(a, G::negated_if(true, p)), infinity);
  expect_same(add_points<F>(infinity, b), a);
  expect_same(add_points<F>(a, infinity), b);
  expect_same(add_affine<F>(infinity, p), a);
  expect_same(add_affine<F>(a, {}), b);
  expect_same(add_affine<F>(infinity, {}), infinity);
  expect_same(double_point<F>(infinity), infinity);
  EXPECT_FALSE(double_point<F>(a).is_infinity());
}

}  // namespace
}  // namespace gapsbench
