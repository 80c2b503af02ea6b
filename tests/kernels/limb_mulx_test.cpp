// Tests the x86-64 assembly, in both of its widths, against the plain arithmetic of UInt.

#include "gapsbench/field/limb_mulx.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

#if defined(__BMI2__) && defined(__ADX__)
namespace gapsbench {
namespace {

struct FourWords {
  static constexpr U256 value{{0x9e3779b9, ~0U, 0, 7, ~0U, 1, 0x1234567, 0xb6400000}};
};
struct SixWords {
  static constexpr UInt<12> value{{0x9e3779b9, ~0U, 0, 7, ~0U, 1, 0x1234567, 3, 4, 5, 6, ~1U}};
};

}  // namespace

template <>
struct Montgomery<SixWords> : Montgomery<FourWords> {};

namespace {

template <class Modulus>
class Mulx : public testing::Test {
 protected:
  static constexpr int limbs = sizeof Modulus::value / sizeof(u32);

  // About half of the numbers consist of limbs at which carries begin and end.
  template <int N = limbs>
  UInt<N> number() {
    constexpr std::array<u32, 4> edges{0, 1, 0xffffffff, 0xffffffff};
    const bool at_edges = engine_() % 2 == 0;
    UInt<N> x{};
    for (u32& limb : x.limb) limb = at_edges ? edges.at(engine_() % edges.size()) : engine_();
    return x;
  }

  template <int N>
  void check_sum_and_difference() {
    const UInt<N> a = number<N>();
    const UInt<N> b = number<N>();
    UInt<N> r = a;
    ASSERT_EQ(LimbMulx::add(r, b), a + b < a ? 1 : 0);
    ASSERT_EQ(r, a + b);
    r = a;
    ASSERT_EQ(LimbMulx::sub(r, b), a < b ? ~0U : 0);
    ASSERT_EQ(r, a - b);
  }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): tests are seeded.
  std::mt19937 engine_{9};
};

using Moduli = testing::Types<FourWords, SixWords>;
TYPED_TEST_SUITE(Mulx, Moduli, );

TYPED_TEST(Mulx, AddsAndSubtractsInSingleAndDoubleWidth) {
  for (int i = 0; i < 2000; ++i) {
    this->template check_sum_and_difference<TestFixture::limbs>();
    this->template check_sum_and_difference<2 * TestFixture::limbs>();
  }
}

TYPED_TEST(Mulx, Multiplies) {
  constexpr int wide = 2 * TestFixture::limbs;
  for (int i = 0; i < 2000; ++i) {
    const auto a = this->number();
    const auto b = this->number();
    ASSERT_EQ(LimbMulx::product(a, b), a.template slice<wide>() * b.template slice<wide>());
    ASSERT_EQ(LimbMulx::square(a), LimbMulx::product(a, a));
  }
}

TYPED_TEST(Mulx, AddsAndRemovesTheModulus) {
  constexpr auto m = TypeParam::value;
  for (int i = 0; i < 2000; ++i) {
    const auto a = divide(this->number(), m).remainder;
    auto r = a;
    LimbMulx::add_modulus_if<TypeParam>(0, r);
    LimbMulx::reduce_once<TypeParam>(r, 0);
    ASSERT_EQ(r, a);
    LimbMulx::add_modulus_if<TypeParam>(~0U, r);
    ASSERT_EQ(r, a + m);
    LimbMulx::reduce_once<TypeParam>(r, r < a ? 1 : 0);
    ASSERT_EQ(r, a);
  }
}

TYPED_TEST(Mulx, ReducesTheLowHalfByAMultipleOfTheModulus) {
  constexpr int limbs = TestFixture::limbs;
  UInt<2 * limbs> radix{};
  radix[limbs] = 1;
  for (int i = 0; i < 2000; ++i) {
    const auto low = this->number();
    const auto r = LimbMulx::reduce_low_half<TypeParam>(low).template slice<2 * limbs>();
    const auto [k, rest] = divide(r * radix - low.template slice<2 * limbs>(),
                                  TypeParam::value.template slice<2 * limbs>());
    ASSERT_LT(k, radix);
    ASSERT_TRUE(rest.is_zero());
  }
}

}  // namespace
}  // namespace gapsbench
#endif
