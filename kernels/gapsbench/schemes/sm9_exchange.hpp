// Derives the shared key and both confirmations at the end of SM9's key exchange (GM/T
// 0044.3-2016).
#pragma once

#include "gapsbench/hash/kdf.hpp"

namespace gapsbench::sm9 {

// NOLINTNEXTLINE(performance-enum-size): it is a word of the input record.
enum class Role : u32 { initiator, responder };

// What one party contributes: its identity, its point R = [r]Q for the other party's Q, and g^r.
struct Party {
  ByteSpan id, point, power;
};

// All that the hashes cover. A is the initiator, g1 = g^rA, g2 = g^rB and g3 = g^(rA rB).
struct Transcript {
  Party a, b;
  ByteSpan g3;

  // Writes `size` bytes of KDF(ID_A || ID_B || R_A || R_B || g1 || g2 || g3).
  GB_CALL void derive(u8* key, u32 size) const {
    Kdf kdf;
    hash_messages(kdf.z);
    kdf.z.update(a.power);
    kdf.z.update(b.power);
    kdf.z.update(g3);
    kdf.read(key, size);
  }

  // Returns SM3(g2 || g3 || ID_A || ID_B || R_A || R_B).
  GB_CALL Bytes32 inner_hash() const {
    Sm3 hash;
    hash.update(b.power);
    hash.update(g3);
    hash_messages(hash);
    return Bytes32::encode(hash.finish());
  }

  // Returns S_A = SM3(0x83 || g1 || inner) or S_B = SM3(0x82 || g1 || inner).
  GB_CALL U256 confirmation(Role sender, const Bytes32& inner) const {
    Sm3 hash;
    hash.update_number(sender == Role::initiator ? 0x83 : 0x82, 1);
    hash.update(a.power);
    hash.update(bytes_of(inner));
    return hash.finish();
  }

 private:
  GB_INLINE void hash_messages(Sm3& hash) const {
    hash.update(a.id);
    hash.update(b.id);
    hash.update(a.point);
    hash.update(b.point);
  }
};

}  // namespace gapsbench::sm9
