// Tests each method of scalar multiplication in the additive group of integers mod N, where the
// right result is a plain product.

#include <memory>

#include "gapsbench/curve/scalar_mul/fixed_base.hpp"
#include "gapsbench/curve/scalar_mul/variable_base.hpp"
#include "gapsbench/curve/sm9_lattices.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

using Fn = sm9::Fn<QuickConfig>;

template <class Method, int Window, class Digit>
struct With : QuickConfig {
  using scalar_mul = Method;
  static constexpr int glv_window = Window;
  static constexpr int gls_window = Window;
  static constexpr int fixed_window = 4 * Window;
  using fixed_digits = Digit;
};

template <class Basis>
Fn eigenvalue() {
  return Fn::from_integer(Basis::dimension == 2 ? sm9::in_t({36, 18, 6, 1}) : sm9::in_t({6, 0, 0}));
}

template <class Basis, class Method, int Window>
struct Integers {
  // The digits depend on the basis so that each size of a fixed base's window is tested with both
  // kinds.
  using Config =
      With<Method, Window,
           std::conditional_t<Basis::dimension == 2, FixedDigits::positive, FixedDigits::signed_>>;
  using Element = Fn;
  using Entry = Fn;
  using Lattice = Basis;
  using Order = sm9::N;
  static constexpr bool multiplicative = false;

  static Fn identity() { return {}; }
  static Fn lift(const Fn& a) { return a; }
  static Fn to_entry(const Fn& a) { return a; }
  static void to_entries(const Fn* in, Fn* out, int count) { std::copy_n(in, count, out); }
  static void twice(Fn& a) { a = a.twice(); }
  static void add(Fn& a, const Fn& b) { a = a + b; }
  static Fn negated_if(bool negate, const Fn& a) { return negate ? -a : a; }
  static Fn endomorphism(const Fn& a) { return a * eigenvalue<Basis>(); }
};

template <class G>
class Recoding : public testing::Test {};

using sm9::GlsLattice;
using sm9::GlvLattice;
using Groups = testing::Types<
    Integers<GlvLattice, ScalarMul::binary, 1>, Integers<GlvLattice, ScalarMul::wnaf, 1>,
    Integers<GlvLattice, ScalarMul::glv_sac, 1>, Integers<GlvLattice, ScalarMul::glv_sac, 2>,
    Integers<GlvLattice, ScalarMul::glv_sac, 3>, Integers<GlsLattice, ScalarMul::glv_sac, 1>,
    Integers<GlsLattice, ScalarMul::glv_sac, 2>, Integers<GlsLattice, ScalarMul::glv_sac, 3>>;
TYPED_TEST_SUITE(Recoding, Groups, );

TYPED_TEST(Recoding, VariableBaseGivesTheProduct) {
  using Method = VariableBase<TypeParam>;
  RandomValues values;
  const auto scratch = std::make_unique<typename Method::Scratch>();
  for (int i = 0; i < 3000; ++i) {
    const Fn base = values.element<Fn>();
    const U256 k = values.below(sm9::N::value);
    ASSERT_EQ(Method::multiply(base, k, *scratch), base * Fn::from_integer(k));
  }
  const U256 largest = -U256::from(1);
  EXPECT_EQ(Method::multiply(Fn::one(), largest, *scratch).to_integer(), largest - sm9::N::value);
}

TYPED_TEST(Recoding, FixedBaseGivesTheProduct) {
  RandomValues values;
  const Fn base = Fn::from_integer(U256::from(7));
  const auto table = std::make_unique<FixedBase<TypeParam>>();
  for (int job = 0; job < FixedBase<TypeParam>::jobs; ++job) table->fill(base, job);
  for (int i = 0; i < 3000; ++i) {
    const U256 k = values.below(sm9::N::value);
    ASSERT_EQ(table->multiply(k), base * Fn::from_integer(k));
  }
}

// Random scalars never reach the worst case, so the bound is checked on the basis itself.
template <class Basis>
void expect_short_parts() {
  const auto magnitude = [](const U512& x) { return x.is_negative() ? -x : x; };
  EXPECT_EQ(magnitude(Basis::basis.determinant()), sm9::N::value.slice<16>());
  EXPECT_EQ(Basis::basis.at[0][0].bit(0), 1U);
  for (int column = 0; column < Basis::dimension; ++column) {
    U512 bound = magnitude(Basis::basis.at[0][column]);
    for (int row = 1; row < Basis::dimension; ++row) {
      bound = bound + magnitude(Basis::basis.at[row][column]).half();
    }
    const U512 rounding = divide(bound, U512::from(1U << 30)).quotient;
    EXPECT_LE((bound + rounding).bit_length(), Basis::bits);
  }
}

TEST(Lattice, BoundsItsParts) {
  expect_short_parts<GlvLattice>();
  expect_short_parts<GlsLattice>();
}

}  // namespace
}  // namespace gapsbench
