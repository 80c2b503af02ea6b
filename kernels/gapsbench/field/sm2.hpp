// Defines the moduli of SM2's recommended curve: Q of the coordinates, and the group order N (GB/T
// 32918.5-2017).
#pragma once

#include "gapsbench/field/fp.hpp"

namespace gapsbench::sm2 {

struct Q {
  static constexpr U256 value =
      from_hex("fffffffeffffffffffffffffffffffffffffffff00000000ffffffffffffffff");
};

struct N {
  static constexpr U256 value =
      from_hex("fffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123");
};

}  // namespace gapsbench::sm2
