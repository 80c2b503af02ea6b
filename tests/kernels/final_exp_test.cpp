// Runs the hard part's addition chains on exponents in place of field elements. Each must give the
// exact power, at its stated cost.

#include "gapsbench/pairing/final_exp.hpp"

#include "support.hpp"

namespace gapsbench {
namespace {

struct Cost {
  int products = 0, squarings = 0, frobenius_maps = 0;
};

using Integer = UInt<28>;  // The exponent has 766 bits, and wrapping takes care of signs.
constexpr Integer q = sm9::Q::value.slice<28>();

template <class Chain, class Power>
struct Exponent {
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
  void frobenius() {
    value = value * q;
    ++cost->frobenius_maps;
  }
  friend void cyclotomic_square(Exponent& f) {
    f.value = f.value + f.value;
    ++f.cost->squarings;
  }
};

template <class Chain, class Power = TPower::naf>
std::array<int, 3> cost_of() {
  Cost cost;
  Exponent<Chain, Power> f{Integer::from(1), &cost};
  sm9::FinalExponentiation<Exponent<Chain, Power>>::hard_part(f);
  const auto wide = [](const auto& x) { return x.template slice<36>(); };
  const auto qq = wide(q) * wide(q);
  EXPECT_EQ(wide(f.value) * wide(sm9::N::value), qq * qq - qq + UInt<36>::from(1));
  return {cost.products, cost.squarings, cost.frobenius_maps};
}

TEST(HardPart, IsExactAndCostsWhatTheManualSays) {
  EXPECT_EQ(cost_of<FinalExp::xie>(), (std::array{38, 194, 3}));
  EXPECT_EQ(cost_of<FinalExp::scott>(), (std::array{43, 190, 7}));
  EXPECT_EQ(cost_of<FinalExp::basic>(), (std::array{61, 198, 4}));
  EXPECT_EQ((cost_of<FinalExp::xie, TPower::windows>()), (std::array{29, 198, 3}));
  EXPECT_EQ((cost_of<FinalExp::scott, TPower::windows>()), (std::array{34, 196, 7}));
}

}  // namespace
}  // namespace gapsbench
