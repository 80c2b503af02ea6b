// Lays out the input and output records of ECDSA and the SM2 signature, which our kernels and the
// libraries' adapters share.
#pragma once

#include "gapsbench/base/bytes.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench::ec {

template <class Point>
struct Records {
  struct alignas(16) SignDigest {
    Bytes32 key, digest;
    u32 length[1];  // nonce
  };

  struct alignas(16) SignMessage {
    Bytes32 key;
    Point public_key;
    u32 length[3];  // id, message, nonce
  };

  struct SignResult {
    Bytes32 r, s;
    Status status;
  };

  // This record has no field of variable length, so its output is a single word.
  struct VerifyDigest {
    Point public_key;
    Bytes32 digest, r, s;
  };

  struct alignas(16) VerifyMessage {
    Point public_key;
    Bytes32 r, s;
    u32 length[2];  // id, message
  };

  struct alignas(16) VerifyResult {
    Status status;
    u32 valid;
  };
};

}  // namespace gapsbench::ec
