// Declares the pairing curve SM9. See docs/guides/operations-and-curves.md.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/curve/pairing_groups.hpp"

// clang-format off
namespace gapsbench::sm9 {

struct Curve {
  static constexpr CurveFamily family = CurveFamily::bn;
  static constexpr i128 t = i128{0x600000000058f98a};
  static constexpr int b = 5;
  static constexpr int u_squared = -2;
  static constexpr int xi_minus_u = 0;
  static constexpr Twist twist = Twist::m;
  static constexpr GtOrder gt_order = GtOrder::over_fq4;
  static constexpr std::string_view g1[] = {
      "93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd",
      "21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616",
  };
  static constexpr std::string_view g2[] = {
      "85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141",
      "3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b",
      "17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96",
      "a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7",
  };
  // xi^((q - 1) / 6), which would take a compiler seconds to derive.
  static constexpr std::string_view gamma[] = {
      "0000000000000000000000000000000000000000000000000000000000000000",
      "3f23ea58e5720bdb843c6cfa9c08674947c5c86e0ddd04eda91d8354377b698b",
  };
};

template <class Config>
using G1 = gapsbench::G1<Curve, Config>;
template <class Config>
using G2 = gapsbench::G2<Curve, Config>;
template <class Config>
using Gt = gapsbench::Gt<Curve, Config>;

}  // namespace gapsbench::sm9
// clang-format on
