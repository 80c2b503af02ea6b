// Implements the symmetric part of SM9's key encapsulation and encryption, which derives keys from
// the shared secret and encrypts with them (GM/T 0044.4-2016).
#pragma once

#include "gapsbench/cipher/sm4_circuit.hpp"
#include "gapsbench/curve/scalar_mul/lookup.hpp"
#include "gapsbench/hash/kdf.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench::sm9 {

// The encapsulation C = [r]Q and the shared secret w = g^r, as bytes.
template <class G1, class Gt>
struct KemSecret {
  typename G1::Entry::Bytes c;
  typename Gt::Entry::Bytes w;

  // Gives the KDF its input, C || w || id.
  GB_INLINE void start(Kdf& kdf, ByteSpan id) const {
    kdf.z.update(bytes_of(*this));
    kdf.z.update(id);
  }
};

// The cipher for the message. `sm4` is ECB with PKCS#7 padding, as in the standard's example.
// NOLINTNEXTLINE(performance-enum-size): it is a word of the input record.
enum class Cipher : u32 { stream, sm4 };

// SM4's S-box for a Config: a computed one, unless the Config's lookups reveal their index anyway.
template <class Config>
using SboxFor = std::conditional_t<Config::lookup::hides_index, sm4::CircuitSbox, sm4::ByteSbox>;

// Makes and checks the encrypted message C2 and its tag C3 = SM3(C2 || K2), under the keys K1 || K2
// from the KDF. SboxForm is the way in which SM4 evaluates its S-box (cipher/sm4.hpp).
class Envelope {
 public:
  // The part of fixed size at the start of a ciphertext C1 || C3 || C2.
  template <class Point>
  struct Head {
    Point c1;
    Bytes32 c3;
  };
  static constexpr u32 head_bytes = 96;

  GB_INLINE static constexpr u32 sealed_size(Cipher cipher, u32 size) {
    return cipher == Cipher::stream ? size : (size / block + 1) * block;
  }

  GB_INLINE static bool can_have_size(Cipher cipher, u32 size) {
    return cipher == Cipher::stream || (size != 0 && size % block == 0);
  }

  // Writes C2 and C3. Returns false if K1 is all zero, and then writes nothing of the message.
  template <class SboxForm>
  GB_CALL static bool seal(Kdf& kdf, Cipher cipher, ByteSpan message, u8* c2, Bytes32& c3) {
    const u32 size = sealed_size(cipher, message.size);
    if (cipher == Cipher::stream) {
      if (!kdf.read(c2, size)) return false;
      for (u32 i = 0; i < size; ++i) c2[i] ^= message.data[i];
    } else {
      Sm4<SboxForm> sm4;
      if (!read_key(kdf, sm4)) return false;
      const auto padding = static_cast<u8>(size - message.size);
      for (u32 i = 0; i < size; ++i) c2[i] = i < message.size ? message.data[i] : padding;
      for (u32 i = 0; i < size; i += block) sm4.encrypt(c2 + i);
    }
    c3 = Bytes32::encode(tag(kdf, {c2, size}));
    return true;
  }

  // Checks C3 and decrypts C2, whose size must satisfy can_have_size. `message` must have room for
  // as many bytes as C2 has. On failure, they are all set to zero.
  template <class SboxForm>
  GB_CALL static Status open(Kdf& kdf, Cipher cipher, ByteSpan c2, const U256& c3, u8* message,
                             u32& size) {
    GB_EXPECT(can_have_size(cipher, c2.size));
    const Status status = decrypt<SboxForm>(kdf, cipher, c2, c3, message, size);
    if (status != Status::ok) size = 0;
    for (u32 i = size; i < c2.size; ++i) message[i] = 0;
    return status;
  }

 private:
  static constexpr u32 block = sm4::block_bytes;

  template <class SboxForm>
  GB_INLINE static Status decrypt(Kdf& kdf, Cipher cipher, ByteSpan c2, const U256& c3, u8* message,
                                  u32& size) {
    Sm4<SboxForm> sm4;
    const bool stream = cipher == Cipher::stream;
    if (!(stream ? kdf.read(message, c2.size) : read_key(kdf, sm4))) return Status::zero_key;
    if (!declassified(tag(kdf, c2) == c3)) return Status::bad_tag;
    size = c2.size;
    for (u32 i = 0; i < size; ++i) message[i] = c2.data[i] ^ (stream ? message[i] : 0);
    if (stream) return Status::ok;

    for (u32 i = 0; i < size; i += block) sm4.decrypt(message + i);
    const u32 padding = declassified(padding_of(message + size - block));
    size -= padding;
    return padding != 0 ? Status::ok : Status::bad_padding;
  }

  // Returns the length of the padding in a message's last block, or zero if that is not PKCS#7.
  GB_INLINE static u32 padding_of(const u8* last) {
    const u32 padding = last[block - 1];
    u32 wrong = mask_of(padding > block);
    GB_ROLLED
    for (u32 i = 0; i < block; ++i) wrong |= (last[i] ^ padding) & mask_of(i + padding >= block);
    return padding & mask_of(wrong == 0);
  }

  template <class SboxForm>
  GB_INLINE static bool read_key(Kdf& kdf, Sm4<SboxForm>& sm4) {
    u8 key[block];
    const bool usable = kdf.read(key, block);
    sm4.set_key(key);
    return usable;
  }

  GB_INLINE static U256 tag(Kdf& kdf, ByteSpan c2) {
    u8 k2[32];
    kdf.read(k2, sizeof k2);
    Sm3 hash;
    hash.update(c2);
    hash.update(bytes_of(k2));
    return hash.finish();
  }
};

}  // namespace gapsbench::sm9
