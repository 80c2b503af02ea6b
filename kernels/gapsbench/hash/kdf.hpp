// Implements the key derivation function of SM2 and SM9, as a stream of bytes: SM3(Z || 1) ||
// SM3(Z || 2) || ...
#pragma once

#include "gapsbench/base/bytes.hpp"
#include "gapsbench/hash/sm3.hpp"

namespace gapsbench {

class Kdf {
 public:
  Sm3 z;  // The caller appends all of Z to this hash before it reads.

  GB_CALL U256 block(u32 counter) const {
    Sm3 hash = z;
    hash.update_number(counter, 4);
    return hash.finish();
  }

  // Writes the next `size` bytes to `out`. Returns false if `size` is not zero and all those bytes
  // are.
  GB_CALL bool read(u8* out, u32 size) {
    u32 any = 0;
    GB_ROLLED
    for (u32 i = 0; i < size; ++i, ++position_) {
      if (position_ % 32 == 0) block_ = Bytes32::encode(block(position_ / 32 + 1));
      any |= out[i] = bytes_of(block_).data[position_ % 32];
    }
    return declassified(any != 0) || size == 0;
  }

 private:
  Bytes32 block_{};
  u32 position_ = 0;
};

}  // namespace gapsbench
