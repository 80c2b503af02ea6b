// Tests each method of scalar multiplication in the additive group of integers mod N, where the
// right result is a plain product.

#include <memory>

#include "gapsbench/curve/scalar_mul/fixed_base.hpp"
#include "gapsbench/curve/scalar_mul/variable_base.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

template <class Method, int Window, class Digit>
struct With : QuickConfig {
  using scalar_mul = Method;
  static constexpr int glv_window = Window;
  static constexpr int gls_window = Window;
  static constexpr int fixed_window = 4 * Window;
  using fixed_digits = Digit;
};

template <class Curve, template <class> class LatticeOf, class Method, int Window>
struct Integers {
  using Basis = LatticeOf<Curve>;
  using Fn = gapsbench::Fn<Curve, QuickConfig>;
  // The digits depend on the basis so that each size of a fixed base's window is tested with both
  // kinds.
  using Config =
      With<Method, Window,
           std::conditional_t<Basis::dimension == 2, FixedDigits::positive, FixedDigits::signed_>>;
  using Element = Fn;
  using Entry = Fn;
  using Lattice = Basis;
  using Order = GroupOrder<Curve>;
  static constexpr bool multiplicative = false;

  static Fn identity() { return {}; }
  static Fn lift(const Fn& a) { return a; }
  static Fn to_entry(const Fn& a) { return a; }
  static void to_entries(const Fn* in, Fn* out, int count) { std::copy_n(in, count, out); }
  static void twice(Fn& a) { a = a.twice(); }
  static void add(Fn& a, const Fn& b) { a = a + b; }
  static Fn negated_if(bool negate, const Fn& a) { return negate ? -a : a; }
  static Fn endomorphism(const Fn& a) {
    return a * Fn{Fn::Constants::from_signed(Basis::eigenvalue)};
  }
};

template <class G>
class Recoding : public testing::Test {};

using Groups = testing::Types<Integers<sm9::Curve, GlvLattice, ScalarMul::binary, 1>,
                              Integers<sm9::Curve, GlvLattice, ScalarMul::wnaf, 1>,
                              Integers<sm9::Curve, GlvLattice, ScalarMul::glv_sac, 1>,
                              Integers<sm9::Curve, GlvLattice, ScalarMul::glv_sac, 2>,
                              Integers<sm9::Curve, GlvLattice, ScalarMul::glv_sac, 3>,
                              Integers<sm9::Curve, GlsLattice, ScalarMul::glv_sac, 1>,
                              Integers<sm9::Curve, GlsLattice, ScalarMul::glv_sac, 2>,
                              Integers<sm9::Curve, GlsLattice, ScalarMul::glv_sac, 3>,
                              Integers<bn254::Curve, GlvLattice, ScalarMul::glv_sac, 3>,
                              Integers<bn254::Curve, GlsLattice, ScalarMul::glv_sac, 1>,
                              Integers<bls12_381::Curve, GlvLattice, ScalarMul::glv_sac, 2>,
                              Integers<bls12_381::Curve, GlsLattice, ScalarMul::glv_sac, 1>>;
TYPED_TEST_SUITE(Recoding, Groups, );

TYPED_TEST(Recoding, VariableBaseGivesTheProduct) {
  using Method = VariableBase<TypeParam>;
  using Fn = typename TypeParam::Fn;
  constexpr U256 order = TypeParam::Order::value;
  RandomValues values;
  const auto scratch = std::make_unique<typename Method::Scratch>();
  for (int i = 0; i < 1500; ++i) {
    const Fn base = values.element<Fn>();
    const U256 k = values.below(order);
    ASSERT_EQ(Method::multiply(base, k, *scratch), base * Fn::from_integer(k));
  }
  const U256 largest = -U256::from(1);
  EXPECT_EQ(Method::multiply(Fn::one(), largest, *scratch).to_integer(),
            divide(largest, order).remainder);
}

TYPED_TEST(Recoding, FixedBaseGivesTheProduct) {
  using Fn = typename TypeParam::Fn;
  constexpr U256 order = TypeParam::Order::value;
  RandomValues values;
  const Fn base = Fn::from_integer(U256::from(7));
  const auto table = std::make_unique<FixedBase<TypeParam>>();
  for (int job = 0; job < FixedBase<TypeParam>::jobs; ++job) table->fill(base, job);
  for (int i = 0; i < 1500; ++i) {
    const U256 k = values.below(order);
    ASSERT_EQ(table->multiply(k), base * Fn::from_integer(k));
  }
}

// Random scalars never reach the worst case, so the bound is checked on the basis itself.
template <class Basis>
void expect_short_parts(const U256& order, int bits) {
  EXPECT_EQ(Basis::basis.determinant().magnitude(), order.slice<16>());
  EXPECT_EQ(Basis::basis.at[0][0].bit(0), 1U);
  EXPECT_EQ(Basis::bits, bits);
}

TEST(Lattice, BoundsItsParts) {
  expect_short_parts<GlvLattice<sm9::Curve>>(sm9::N::value, 128);
  expect_short_parts<GlsLattice<sm9::Curve>>(sm9::N::value, 65);
  expect_short_parts<GlvLattice<bn254::Curve>>(GroupOrder<bn254::Curve>::value, 127);
  expect_short_parts<GlsLattice<bn254::Curve>>(GroupOrder<bn254::Curve>::value, 65);
  expect_short_parts<GlvLattice<bls12_381::Curve>>(GroupOrder<bls12_381::Curve>::value, 128);
  expect_short_parts<GlsLattice<bls12_381::Curve>>(GroupOrder<bls12_381::Curve>::value, 64);
}

}  // namespace
}  // namespace gapsbench
