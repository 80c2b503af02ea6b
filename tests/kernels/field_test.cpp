// Tests prime-field arithmetic against long division, in each implementation of the limbs.

#include "support.hpp"

namespace gapsbench {
namespace {

template <class A, Unroll U, int Limb, class I, CpuMul M = CpuMul::plain>
struct With : QuickConfig {
  using arith = A;
  static constexpr auto unroll = U;
  static constexpr int cpu_limbs = Limb;
  using inverse = I;
  static constexpr auto cpu_mul = M;
};

using Chains = With<Arith::ptx, Unroll::fq, 32, Inverse::divsteps>;
struct UnrolledRows : Chains {
  static constexpr auto multiplier = Multiplier::rows;
};
struct Interleaved : Chains {
  static constexpr auto montgomery_order = MontgomeryOrder::interleaved;
};
using RolledPtx = With<Arith::ptx, Unroll::off, 32, Inverse::fermat>;
using Host = With<Arith::ptx, Unroll::fq, 64, Inverse::divsteps>;
using Mulx = With<Arith::ptx, Unroll::fq, 64, Inverse::divsteps, CpuMul::mulx>;
using Portable = With<Arith::portable, Unroll::off, 64, Inverse::fermat>;

// The primes of SM2 and P-256 lie much closer to 2^256 than SM9's.
struct Sm2 {
  static constexpr U256 value{{~0U, ~0U, 0, ~0U, ~0U, ~0U, ~0U, ~1U}};
};
struct P256 {
  static constexpr U256 value{{~0U, ~0U, ~0U, 0, 0, 0, 1, ~0U}};
};

template <class F>
class Field : public testing::Test {
 protected:
  static constexpr auto m = F::Constants::modulus;
  RandomValues values;
};

using Fields =
    testing::Types<sm9::Fq<Chains>, sm9::Fq<RolledPtx>, sm9::Fq<Host>, sm9::Fq<Portable>,
                   sm9::Fn<Chains>, sm9::Fn<Host>, Fp<Sm2, Chains>, Fp<P256, Chains>, Fp<Sm2, Host>,
                   Fp<P256, Portable>, sm9::Fq<Mulx>, sm9::Fn<Mulx>, Fp<Sm2, Mulx>, Fp<P256, Mulx>,
                   Fp<Sm2, UnrolledRows>, Fq<bn254::Curve, Interleaved>,
                   Fq<bls12_381::Curve, Interleaved>, Fq<bn254::Curve, Mulx>,
                   Fq<bls12_381::Curve, Chains>, Fq<bls12_381::Curve, RolledPtx>,
                   Fq<bls12_381::Curve, Portable>, Fq<bls12_381::Curve, Mulx>>;
TYPED_TEST_SUITE(Field, Fields, );

TYPED_TEST(Field, ProductsAreThoseOfLongDivision) {
  const auto r = -this->m;
  for (int i = 0; i < 1000; ++i) {
    const TypeParam a{this->values.below(this->m)};
    const TypeParam b{this->values.below(this->m)};
    ASSERT_LT((a * b).limbs, this->m);
    ASSERT_EQ(product_mod((a * b).limbs, r, this->m), product_mod(a.limbs, b.limbs, this->m));
    ASSERT_EQ(a.square(), a * a);
  }
}

TYPED_TEST(Field, SumsAreThoseOfLongDivision) {
  for (int i = 0; i < 1000; ++i) {
    const auto a = this->values.below(this->m);
    const auto b = this->values.below(this->m);
    const TypeParam sum = TypeParam{a} + TypeParam{b};
    const auto expected =
        divide(a.template slice<13>() + b.template slice<13>(), this->m.template slice<13>());
    ASSERT_EQ(sum.limbs.template slice<13>(), expected.remainder);
    ASSERT_EQ((sum - TypeParam{b}).limbs, a);
    ASSERT_TRUE((sum + -sum).is_zero());
    ASSERT_LT(sum.half().limbs, this->m);
    ASSERT_EQ(sum.half().twice(), sum);
  }
}

TYPED_TEST(Field, LazyReductionEqualsEager) {
  using F = TypeParam;
  for (int i = 0; i < 2000; ++i) {
    const F a{this->values.below(this->m)};
    const F b{this->values.below(this->m)};
    const F c{this->values.below(this->m)};
    ASSERT_EQ(F::reduce(F::difference(F::product(a, b), F::product(c, c))), a * b - c * c);
    ASSERT_EQ(F::reduce(F::cross_term(a, b, c, a, F::product(a, c), F::product(b, a))),
              a * a + b * c);
    ASSERT_EQ(F::product_difference(a, b, c, a), a * b - c * a);
    ASSERT_EQ(F::product_minus_square(a, b, c), a * b - c * c);
    ASSERT_EQ(F::sum_as_factor(a, b) * F::sum_as_factor(c, a), (a + b) * (c + a));
  }
}

TYPED_TEST(Field, Selects) {
  const TypeParam a{this->values.below(this->m)};
  const TypeParam b = a + TypeParam::one();
  EXPECT_EQ(select(true, a, b), a);
  EXPECT_EQ(select(false, a, b), b);
}

TYPED_TEST(Field, Inverts) {
  EXPECT_TRUE(TypeParam{}.inverse().is_zero());
  const int count =
      std::is_same_v<typename TypeParam::Config::inverse, Inverse::divsteps> ? 2000 : 40;
  for (int i = 0; i < count; ++i) {
    const TypeParam a{this->values.below(this->m)};
    ASSERT_LT(a.inverse().limbs, this->m);
    ASSERT_EQ(a * a.inverse(), a.is_zero() ? a : TypeParam::one());
  }
}

TYPED_TEST(Field, LeavesMontgomeryFormAsItEntered) {
  EXPECT_EQ(TypeParam::one().to_integer(), TypeParam::Integer::from(1));
  for (int i = 0; i < 1000; ++i) {
    const auto a = this->values.below(this->m);
    ASSERT_EQ(TypeParam::decode(TypeParam::Bytes::encode(a)).encode().decode(), a);
  }
}

TEST(ContractDeathTest, AnOperandThatIsNotReducedStopsATestBuild) {
  const sm9::Fq<QuickConfig> too_large{sm9::Q::value};
  EXPECT_DEATH(sm9::Fq<QuickConfig>::product(too_large, too_large),
               "fp.hpp:.*broken contract: is_factor");
}

TEST(Sm9, ModuliAreTheStandards) {
  constexpr U256 q{{0xe351457d, 0xe56f9b27, 0x1a7aeedb, 0x21f2934b, 0xf58ec745, 0xd603ab4f,
                    0x02a3a6f1, 0xb6400000}};
  constexpr U256 n{{0xd69ecf25, 0xe56ee19c, 0x18ea8bee, 0x49f2934b, 0xf58ec744, 0xd603ab4f,
                    0x02a3a6f1, 0xb6400000}};
  EXPECT_EQ(sm9::Q::value, q);
  EXPECT_EQ(sm9::N::value, n);
}

TEST(Bn254AndBls12, ModuliAreThoseOfEip197AndEip2537) {
  EXPECT_EQ(BaseModulus<bn254::Curve>::value,
            from_hex("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47"));
  EXPECT_EQ(BaseModulus<bls12_381::Curve>::value,
            from_hex<12>("1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf"
                         "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab"));
  EXPECT_EQ(GroupOrder<bls12_381::Curve>::value,
            from_hex("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"));
}

}  // namespace
}  // namespace gapsbench
