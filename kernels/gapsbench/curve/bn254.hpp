// Declares the pairing curve BN254. See docs/guides/operations-and-curves.md.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/curve/pairing_groups.hpp"

// clang-format off
namespace gapsbench::bn254 {

struct Curve {
  static constexpr CurveFamily family = CurveFamily::bn;
  static constexpr i128 t = i128{0x44e992b44a6909f1};
  static constexpr int b = 3;
  static constexpr int u_squared = -1;
  static constexpr int xi_minus_u = 9;
  static constexpr Twist twist = Twist::d;
  static constexpr GtOrder gt_order = GtOrder::over_fq6;
  static constexpr std::string_view g1[] = {
      "1",
      "2",
  };
  static constexpr std::string_view g2[] = {
      "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2",
      "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed",
      "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b",
      "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa",
  };
  // xi^((q - 1) / 6), which would take a compiler seconds to derive.
  static constexpr std::string_view gamma[] = {
      "246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac",
      "1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470",
  };
};

template <class Config>
using G1 = gapsbench::G1<Curve, Config>;
template <class Config>
using G2 = gapsbench::G2<Curve, Config>;
template <class Config>
using Gt = gapsbench::Gt<Curve, Config>;

}  // namespace gapsbench::bn254
// clang-format on
