// Provides seeded random values, and a configuration, for the kernels' property tests.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <random>

#include "gapsbench/curve/bls12_381.hpp"
#include "gapsbench/curve/bn254.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench {

// Switches that compile quickly.
struct QuickConfig : Defaults<Backend::cpu> {
  static constexpr auto inline_ = Inline::off;
  static constexpr auto unroll = Unroll::fq;
};

using PairingCurves = testing::Types<sm9::Curve, bn254::Curve, bls12_381::Curve>;

class RandomValues {
 public:
  // Returns a value below the modulus. About half of the values consist of limbs at which carries
  // begin and end.
  template <int N>
  UInt<N> below(const UInt<N>& modulus) {
    constexpr std::array<u32, 6> edges{0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    const bool at_edges = engine_() % 2 == 0;
    UInt<N> x{};
    for (u32& limb : x.limb) limb = at_edges ? edges.at(engine_() % edges.size()) : engine_();
    switch (engine_() % 16) {
      case 0:
        return modulus - UInt<N>::from(1 + engine_() % 3);
      case 1:
        return UInt<N>::from(engine_() % 3);
      default:
        return divide(x, modulus).remainder;
    }
  }

  template <class F>
  F element() {
    if constexpr (requires { typename F::Constants; }) {
      return F{below(F::Constants::modulus)};
    } else {
      constexpr auto q = BaseModulus<typename F::Curve>::value;
      std::array<decltype(below(q)), sizeof(F) / sizeof q> numbers{};
      for (auto& number : numbers) number = below(q);
      return std::bit_cast<F>(numbers);
    }
  }

 private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): tests are seeded.
  std::mt19937 engine_{9};
};

// Returns a b mod m, by long division.
template <int N>
UInt<N> product_mod(const UInt<N>& a, const UInt<N>& b, const UInt<N>& m) {
  const auto wide = [](const UInt<N>& x) { return x.template slice<2 * N + 1>(); };
  return divide(wide(a) * wide(b), wide(m)).remainder.template slice<N>();
}

}  // namespace gapsbench
