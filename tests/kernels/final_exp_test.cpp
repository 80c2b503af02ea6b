// Runs the hard part's addition chains on exponents in place of field elements. Each must give the
// exact power, at its stated cost.

#include "gapsbench/pairing/final_exp.hpp"

#include "support.hpp"

namespace gapsbench {
namespace {

struct Cost {
  int products = 0, squarings = 0, frobenius_maps = 0;
};

using Integer = UInt<48>;  // Holds q^4, and wrapping takes care of signs.

template <class Curve>
constexpr Integer q = BaseModulus<Curve>::value.template slice<48>();

template <class OfCurve, class Chain, class Power>
struct Exponent {
  using Curve = OfCurve;
  struct Config : QuickConfig {
    using final_exp = Chain;
    using t_power = Power;
  };

  Integer value;
  Cost* cost;

  void operator*=(const Exponent& other) {
    value = value + other.value;
    ++cost->products;
  }
  void conjugate() { value = -value; }
  template <int Times = 1>
  void frobenius() {
    for (int i = 0; i < Times; ++i) value = value * q<Curve>;
    ++cost->frobenius_maps;
  }
  friend void cyclotomic_square(Exponent& f) {
    f.value = f.value + f.value;
    ++f.cost->squarings;
  }
};

template <class Chain, class Power = TPower::naf, class Curve = sm9::Curve>
std::array<int, 3> cost_of() {
  Cost cost;
  Exponent<Curve, Chain, Power> f{Integer::from(1), &cost};
  FinalExponentiation<Exponent<Curve, Chain, Power>>::hard_part(f);
  const Integer qq = q<Curve> * q<Curve>;
  EXPECT_EQ(f.value * GroupOrder<Curve>::value.template slice<48>(),
            qq * qq - qq + Integer::from(1));
  return {cost.products, cost.squarings, cost.frobenius_maps};
}

TEST(HardPart, IsExactAndCostsWhatTheManualSays) {
  EXPECT_EQ(cost_of<FinalExp::xie>(), (std::array{38, 194, 3}));
  EXPECT_EQ(cost_of<FinalExp::scott>(), (std::array{43, 190, 7}));
  EXPECT_EQ(cost_of<FinalExp::basic>(), (std::array{61, 198, 4}));
  EXPECT_EQ((cost_of<FinalExp::xie, TPower::windows>()), (std::array{29, 198, 3}));
  EXPECT_EQ((cost_of<FinalExp::scott, TPower::windows>()), (std::array{34, 196, 7}));
}

TEST(HardPart, IsExactOnBn254AndBls12) {
  EXPECT_EQ((cost_of<FinalExp::xie, TPower::windows, bn254::Curve>()), (std::array{52, 200, 3}));
  EXPECT_EQ((cost_of<FinalExp::basic, TPower::naf, bn254::Curve>()), (std::array{118, 196, 4}));
  EXPECT_EQ((cost_of<FinalExp::xie, TPower::windows, bls12_381::Curve>()),
            (std::array{37, 322, 2}));
  EXPECT_EQ((cost_of<FinalExp::xie, TPower::naf, bls12_381::Curve>()), (std::array{51, 314, 2}));
  EXPECT_EQ((cost_of<FinalExp::basic, TPower::naf, bls12_381::Curve>()), (std::array{52, 314, 2}));
}

TEST(Windows, AddUpToTheirExponent) {
  RandomValues values;
  for (int i = 0; i < 200; ++i) {
    const U256 drawn = values.below(U256{{0, 0, 8}}) + U256::from(1);
    const i128 exponent = i128{drawn[2]} << 64 | i128{drawn[1]} << 32 | drawn[0];
    const Windows windows = cheapest_windows(exponent);
    i128 sum = 0;
    for (const auto& [position, sign, index] : windows.term) {
      sum += (i128{1} << position) * sign * windows.odd(index);
    }
    ASSERT_EQ(U256::from_signed(sum), drawn);
  }
}

}  // namespace
}  // namespace gapsbench
