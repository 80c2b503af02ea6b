// Gives the short lattice bases by which SM9's scalars are decomposed. Both have determinant +-N.
#pragma once

#include "gapsbench/curve/scalar_mul/decomposition.hpp"
#include "gapsbench/field/sm9.hpp"

namespace gapsbench::sm9 {

// The lattice for G1, where the map (x, y) -> (beta x, y) multiplies a point by
// 36t^3 + 18t^2 + 6t + 1.
struct GlvLattice {
  static constexpr int dimension = 2;
  static constexpr int bits = 128;
  template <class Config>
  static constexpr int window = Config::glv_window;
  static constexpr Matrix<2> basis = {{
      {in_t<16>({2, 1}), in_t<16>({-6, -2, 0})},
      {in_t<16>({6, 4, 1}), in_t<16>({2, 1})},
  }};
};

// The lattice for G2 and GT, where the Frobenius map acts as the scalar q mod N = 6t^2.
struct GlsLattice {
  static constexpr int dimension = 4;
  static constexpr int bits = 65;
  template <class Config>
  static constexpr int window = Config::gls_window;
  static constexpr Matrix<4> basis = {{
      {in_t<16>({2, 1}), in_t<16>({0}), in_t<16>({2, 0}), in_t<16>({1})},
      {in_t<16>({2, 0}), in_t<16>({1, 1}), in_t<16>({-1, 0}), in_t<16>({1, 0})},
      {in_t<16>({1, 1}), in_t<16>({1, 0}), in_t<16>({1, 0}), in_t<16>({-2, 0})},
      {in_t<16>({2, 1}), in_t<16>({-1, 0}), in_t<16>({-1, -1}), in_t<16>({-1, 0})},
  }};
};

}  // namespace gapsbench::sm9
