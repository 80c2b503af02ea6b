// Declares the part of blst's C interface that the adapter calls.
#pragma once

#include <array>

#include "common/symbols.hpp"
#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/base/bytes.hpp"

namespace gapsbench::baselines::blst {

using Fq = std::array<u64, 6>;
using Fq2 = std::array<Fq, 2>;
using Fq6 = std::array<Fq2, 3>;
using Fq12 = std::array<Fq6, 2>;

// A Jacobian point. blst's affine point is its first two members, so if z is 1, a pointer to the
// one is a pointer to the other.
template <class F>
struct Point {
  F x, y, z;
};

template <class F>
struct CurveApi {
  using P = Point<F>;
  std::string prefix, group;
  void (*add_affine)(P*, const P*, const P*) = required(prefix + "add_or_double_affine");
  void (*twice)(P*, const P*) = required(prefix + "double");
  void (*multiply)(P*, const P*, const void*, std::size_t) = required(prefix + "mult");
  void (*from_affine)(P*, const P*) = required(prefix + "from_affine");
  void (*to_affine)(P*, const P*) = required(prefix + "to_affine");
  bool (*is_on_curve)(const P*) = required(prefix + "affine_on_curve");
  bool (*is_in_group)(const P*) = required(prefix + "affine_in_" + group);
};

struct Api {
  CurveApi<Fq> g1{"blst_p1_", "g1"};
  CurveApi<Fq2> g2{"blst_p2_", "g2"};

  void (*fq_read)(Fq*, const u8*) = required("blst_fp_from_bendian");
  void (*fq_write)(u8*, const Fq*) = required("blst_bendian_from_fp");
  void (*fq_mul)(Fq*, const Fq*, const Fq*) = required("blst_fp_mul");

  bool (*is_in_gt)(const Fq12*) = required("blst_fp12_in_group");
  bool (*is_one)(const Fq12*) = required("blst_fp12_is_one");

  void (*miller_loop)(Fq12*, const Point<Fq2>*, const Point<Fq>*) = required("blst_miller_loop");
  void (*miller_product)(Fq12*, const Point<Fq2>* const*, const Point<Fq>* const*,
                         std::size_t) = required("blst_miller_loop_n");
  void (*final_exp)(Fq12*, const Fq12*) = required("blst_final_exp");
  void (*precompute_lines)(Fq6*, const Point<Fq2>*) = required("blst_precompute_lines");
  void (*miller_loop_lines)(Fq12*, const Fq6*,
                            const Point<Fq>*) = required("blst_miller_loop_lines");
};

inline const Api& api() {
  static const Api loaded;
  return loaded;
}

}  // namespace gapsbench::baselines::blst
