// Implements what SM3 and SHA-256 share: blocks of 16 big-endian words, the padding, and a state of
// 8 words. A message must be shorter than 4 GiB. A copy of a hash in progress continues
// independently.
#pragma once

#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/base/bytes.hpp"

namespace gapsbench {

// Rounds has the initial state `start`, and compress(state, block). Word 0 of the state is the
// first word of the digest.
template <class Rounds>
class BlockHash {
 public:
  GB_INLINE BlockHash() {
    constexpr U256 start = Rounds::start;
    repeat<8>([&](int i) GB_LAMBDA { state_[i] = start[i]; });
  }

  // Returns the digest of a message whose address is a multiple of 16. Whole blocks are read by
  // vector loads.
  GB_INLINE static U256 of_aligned(ByteSpan message) {
    GB_EXPECT(reinterpret_cast<std::uintptr_t>(message.data) % 16 == 0);
    BlockHash hash;
    u32 state[8];
    repeat<8>([&](int i) GB_LAMBDA { state[i] = hash.state_[i]; });
    hash.length_ = message.size / 64 * 64;
    GB_ROLLED
    for (u32 first = 0; first < message.size / 64; ++first) {
      const UInt<16> loaded = reinterpret_cast<const UInt<16>*>(message.data)[first];
      u32 block[16];
      repeat<16>([&](int i) GB_LAMBDA { block[i] = swap_bytes(loaded[i]); });
      Rounds::compress(state, block);
    }
    repeat<8>([&](int i) GB_LAMBDA { hash.state_[i] = state[i]; });
    hash.update(message.subspan(hash.length_));
    return hash.finish();
  }

  GB_CALL void update(ByteSpan message) {
    u32 i = 0;
    GB_ROLLED
    for (; i + 4 <= message.size; i += 4) push(load_big_endian(message.data + i), 4);
    GB_ROLLED
    for (; i < message.size; ++i) push(message.data[i], 1);
  }

  // Appends the low `bytes` bytes of `value`, big-endian. `bytes` is from 1 to 4, and the other
  // bytes of `value` must be zero.
  GB_CALL void update_number(u32 value, int bytes) {
    GB_EXPECT(bytes >= 1 && bytes <= 4 && u64{value} >> (8 * bytes) == 0);
    push(value, bytes);
  }

  template <int N>
  GB_INLINE void update_number(const UInt<N>& value) {
    repeat<N>([&](int i) GB_LAMBDA { update_number(value[N - 1 - i], 4); });
  }

  // Returns the digest, read as a big-endian number. The hash must not be used afterwards.
  GB_CALL U256 finish() {
    const u32 length = length_;
    const int missing = 4 - static_cast<int>(length % 4);
    push(0x80U << (8 * missing - 8), missing);
    GB_ROLLED
    while (length_ % 64 != 56) push(0, 4);
    block_[14] = length >> 29;
    block_[15] = length << 3;
    compress();
    U256 digest;
    repeat<8>([&](int i) GB_LAMBDA { digest[7 - i] = state_[i]; });
    return digest;
  }

 private:
  GB_INLINE void push(u32 value, int bytes) {
    const u64 joined = u64{recent_} << (8 * bytes) | value;
    const int beyond = static_cast<int>(length_ % 4) + bytes - 4;  // Bytes past the word's end.
    const u32 word = length_ / 4 % 16;
    recent_ = static_cast<u32>(joined);
    length_ += bytes;
    if (beyond >= 0) {
      block_[word] = static_cast<u32>(joined >> (8 * beyond));
      if (word == 15) compress();
    }
  }

  GB_CALL void compress() { Rounds::compress(state_, block_); }

  u32 state_[8];
  u32 block_[16] = {};
  u32 recent_ = 0;  // The last four bytes.
  u32 length_ = 0;
};

}  // namespace gapsbench
