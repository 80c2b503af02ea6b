// Provides seeded random values, and a configuration, for the kernels' property tests.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <random>

#include "gapsbench/field/sm9.hpp"

namespace gapsbench {

// Switches that compile quickly.
struct QuickConfig : Defaults<Backend::cpu> {
  static constexpr auto inline_ = Inline::off;
  static constexpr auto unroll = Unroll::fq;
};

class RandomValues {
 public:
  // Returns a value below the modulus. About half of the values consist of limbs at which carries
  // begin and end.
  U256 below(const U256& modulus) {
    constexpr std::array<u32, 6> edges{0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    const bool at_edges = engine_() % 2 == 0;
    U256 x{};
    for (u32& limb : x.limb) limb = at_edges ? edges.at(engine_() % edges.size()) : engine_();
    switch (engine_() % 16) {
      case 0:
        return modulus - U256::from(1 + engine_() % 3);
      case 1:
        return U256::from(engine_() % 3);
      default:
        return x < modulus ? x : x - modulus;
    }
  }

  template <class F>
  F element() {
    if constexpr (requires { typename F::Constants; }) {
      return F{below(F::Constants::modulus)};
    } else {
      std::array<Bytes32, sizeof(F) / sizeof(Bytes32)> numbers{};
      for (Bytes32& number : numbers) number = Bytes32::encode(below(sm9::Q::value));
      return F::decode(std::bit_cast<typename F::Bytes>(numbers));
    }
  }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): tests are seeded.
  std::mt19937 engine_{9};
};

// Returns a b mod m, by long division.
inline U256 product_mod(const U256& a, const U256& b, const U256& m) {
  return divide(a.slice<17>() * b.slice<17>(), m.slice<17>()).remainder.slice<8>();
}

}  // namespace gapsbench
