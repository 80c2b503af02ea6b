// Derives SM9's master public keys and users' private keys, in G1 or G2 (GM/T 0044.2 to
// 0044.4-2016).
#pragma once

#include "gapsbench/curve/scalar_mul/known_base.hpp"
#include "gapsbench/schemes/sm9_hashes.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench::sm9 {

template <class G>
class KeyGenerationCenter {
  using Scalar = Fn<typename G::Config>;
  using Point = typename G::Entry::Bytes;

 public:
  using Scratch = typename SystemBase<G>::Scratch;
  static constexpr int jobs = SystemBase<G>::jobs;

  GB_INLINE void fill(int job) { generator_.fill(G::generator(), job); }

  GB_INLINE Point public_point(const U256& secret, Scratch& scratch) const {
    return G::to_entry(generator_.multiply(secret, scratch)).encode();
  }

  // Computes the private key [s / (H1(id || hid) + s)]P, for the master key s. Fails if the
  // denominator is zero.
  GB_INLINE Status user_key(Point& key, const U256& master_key, ByteSpan id, u8 hid,
                            Scratch& scratch) const {
    const Scalar t1 =
        Scalar::from_integer(hash_identity(id, hid)) + Scalar::from_integer(master_key);
    if (declassified(t1.is_zero())) return Status::no_user_key;
    // With only one factor in Montgomery form, a Montgomery product is the plain product.
    key = public_point(Scalar::multiply_cold(t1.inverse(), {master_key}).limbs, scratch);
    return Status::ok;
  }

 private:
  SystemBase<G> generator_;
};

}  // namespace gapsbench::sm9
