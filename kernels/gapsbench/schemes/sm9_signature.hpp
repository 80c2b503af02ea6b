// Implements the steps of SM9's signature that are not plain group operations (GM/T 0044.2-2016).
#pragma once

#include "gapsbench/curve/scalar_mul/known_base.hpp"
#include "gapsbench/random/nonces.hpp"
#include "gapsbench/schemes/sm9_hashes.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

// The two scalars of a signature, which is (h, [l]ds) for the private key ds.
struct Challenge {
  U256 h, l;
};

// Computes w = g^r, h = H2(M || w) and l = r - h, and draws another nonce r while l is zero.
// Returns false if the nonces run out.
template <class Base, class Source>
GB_INLINE bool make_challenge(Challenge& out, const Base& g, ByteSpan message, Source& nonces,
                              typename Base::Scratch& scratch) {
  constexpr U256 order = N::value;
  U256 r;
  while (nonces.next(r)) {
    const U256 h = hash_message(message, g.multiply(r, scratch));
    out = {h, r - h + select(r < h, order, U256{})};
    if (!declassified(out.l.is_zero())) return true;
  }
  return false;
}

// Whether h = H2(M || u t), for u = e(S, [h1]P2 + Ppub) and t = g^h.
template <class F12>
GB_INLINE bool meets_challenge(const U256& h, ByteSpan message, const F12& u, const F12& t) {
  F12 w = u;
  w *= t;
  return hash_message(message, w) == h;
}

}  // namespace gapsbench::sm9
