// Implements the ChaCha20 block function (RFC 8439, section 2.3), on little-endian words.
#pragma once

#include "gapsbench/base/byte_span.hpp"

namespace gapsbench {

// `position` holds the block counter, and then the three words of the RFC's nonce.
GB_INLINE U512 chacha20_block(const U256& key, const UInt<4>& position) {
  U512 start{{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}};
  repeat<8>([&](int i) GB_LAMBDA { start[4 + i] = key[i]; });
  repeat<4>([&](int i) GB_LAMBDA { start[12 + i] = position[i]; });
  U512 x = start;
  const auto mix = [&](int sum, int addend, int target, int bits) GB_LAMBDA {
    x[sum] += x[addend];
    x[target] = rotate_left(x[target] ^ x[sum], bits);
  };
  repeat<10, false>([&](int /*double_round*/) GB_LAMBDA {
    repeat<8>([&](int quarter) GB_LAMBDA {
      const int slant = quarter / 4;  // Columns, then diagonals.
      const int a = quarter % 4;
      const int b = 4 + (a + slant) % 4;
      const int c = 8 + (a + 2 * slant) % 4;
      const int d = 12 + (a + 3 * slant) % 4;
      mix(a, b, d, 16);
      mix(c, d, b, 12);
      mix(a, b, d, 8);
      mix(c, d, b, 7);
    });
  });
  repeat<16>([&](int i) GB_LAMBDA { x[i] += start[i]; });
  return x;
}

}  // namespace gapsbench
