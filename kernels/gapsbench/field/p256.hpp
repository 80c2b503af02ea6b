// Defines the moduli of P-256: Q of the coordinates, and the group order N (FIPS 186-4, D.1.2.3).
#pragma once

#include "gapsbench/field/fp.hpp"

namespace gapsbench::p256 {

struct Q {
  static constexpr U256 value =
      from_hex("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
};

struct N {
  static constexpr U256 value =
      from_hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
};

}  // namespace gapsbench::p256
