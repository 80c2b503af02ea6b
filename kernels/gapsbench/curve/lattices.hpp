// Gives the short lattice bases by which a pairing curve's scalars are decomposed. Each has the
// determinant +-N.
#pragma once

#include "gapsbench/curve/scalar_mul/decomposition.hpp"
#include "gapsbench/field/pairing_primes.hpp"

namespace gapsbench {

// The lattice for G1, where the map (x, y) -> (beta x, y) multiplies a point by the eigenvalue.
template <class Curve>
struct GlvLattice {
  static constexpr int dimension = 2;
  template <class Config>
  static constexpr int window = Config::glv_window;

  // beta is a cube root of unity modulo q. It and the eigenvalue may be negative.
  static constexpr U512 beta =
      is_bn<Curve> ? in_t<Curve, 16>({18, 18, 9, 1}) : in_t<Curve, 16>({1, -3, 3, 0, -1, 1});
  static constexpr U512 eigenvalue =
      is_bn<Curve> ? in_t<Curve, 16>({36, 18, 6, 1}) : in_t<Curve, 16>({1, 0, -1});

  static constexpr Matrix<2> basis = [] {
    const auto p = in_t<Curve, 16>;
    // clang-format off
    if (is_bn<Curve>) {
      return Matrix<2>{{{p({2, 1}),    p({-6, -2, 0})},
                        {p({6, 4, 1}), p({2, 1})}}};
    }
    return Matrix<2>{{{p({1}),        p({1, 0, 0})},
                      {p({1, 0, -1}), p({-1})}}};
    // clang-format on
  }();
  static constexpr int bits = part_bits(basis);
};

// The lattice for G2 and GT, where the Frobenius map multiplies by the eigenvalue, which is q
// modulo N.
template <class Curve>
struct GlsLattice {
  static constexpr int dimension = 4;
  template <class Config>
  static constexpr int window = Config::gls_window;

  static constexpr U512 eigenvalue =
      is_bn<Curve> ? in_t<Curve, 16>({6, 0, 0}) : in_t<Curve, 16>({1, 0});

  static constexpr Matrix<4> basis = [] {
    const auto p = in_t<Curve, 16>;
    // clang-format off
    if (is_bn<Curve>) {
      return Matrix<4>{{{p({2, 1}), p({0}),     p({2, 0}),   p({1})},
                        {p({2, 0}), p({1, 1}),  p({-1, 0}),  p({1, 0})},
                        {p({1, 1}), p({1, 0}),  p({1, 0}),   p({-2, 0})},
                        {p({2, 1}), p({-1, 0}), p({-1, -1}), p({-1, 0})}}};
    }
    return Matrix<4>{{{p({1}),    p({0}),    p({-1}),   p({1, 0})},
                      {p({1, 0}), p({-1}),   p({0}),    p({0})},
                      {p({0}),    p({1, 0}), p({-1}),   p({0})},
                      {p({0}),    p({0}),    p({1, 0}), p({-1})}}};
    // clang-format on
  }();
  static constexpr int bits = part_bits(basis);
};

}  // namespace gapsbench
