// Declares the canonical bytes of a pairing curve's values, for an adapter that needs none of our
// kernels' types. Numbers are big-endian, and the highest coefficient comes first.
#pragma once

#include <array>

#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/base/bytes.hpp"

namespace gapsbench::baselines {

// The powers of w whose coefficients an element of Fq12 lists, for each `gt_order` of curves.yaml.
using GtOrder = std::array<int, 6>;
inline constexpr GtOrder over_fq6 = {5, 3, 1, 4, 2, 0};
inline constexpr GtOrder over_fq4 = {5, 2, 4, 1, 3, 0};

template <std::size_t NumberBytes>
struct Records {
  using FqBytes = std::array<u8, NumberBytes>;

  struct Fq2Bytes {
    FqBytes c1, c0;
  };

  struct G1Bytes {
    FqBytes x, y;
  };

  struct G2Bytes {
    Fq2Bytes x, y;
  };

  using GtBytes = std::array<Fq2Bytes, 6>;
};

}  // namespace gapsbench::baselines
