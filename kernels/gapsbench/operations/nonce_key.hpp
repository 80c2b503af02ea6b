// Reads the key from which a launch's nonces are drawn.
#pragma once

#include "gapsbench/launch/interface.hpp"
#include "gapsbench/random/nonces.hpp"

namespace gapsbench {

GB_INLINE NonceKey nonce_key_of(const Launch& launch) {
  NonceKey key{{}, launch.nonce_batch};
  repeat<8>([&](int i) GB_LAMBDA { key.key[i] = launch.nonce_key[i]; });
  return key;
}

}  // namespace gapsbench
