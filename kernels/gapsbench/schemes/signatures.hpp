// Implements ECDSA (FIPS 186-4, section 6) and the SM2 signature (GB/T 32918.2-2016), except for
// their point multiplications and inversions, which a batch may share. Both classes have:
//
//   divisor(d, k)               Returns the scalar that signing must invert.
//   sign(d, e, k, x, inverse)   Signs, given the x of [k]G and the divisor's inverse. If r or s is
//                               zero, the caller must take another k.
//   scalars(...)                Returns u and v, with which verification computes [u]G + [v]Q. If v
//                               is zero, the signature is invalid.
//   matches(..., r, x)          Whether the x of that sum makes the signature valid.
//
// The private key d, the nonce k, r and s are in [1, N - 1]. The digest e and x are any 256 bits.
#pragma once

#include "gapsbench/hash/sm3.hpp"

namespace gapsbench {

struct Signature {
  U256 r, s;
};

struct ScalarPair {
  U256 u, v;
};

// Computes with plain scalars, which are stored in a Scalar but are not in Montgomery form. They
// add as usual, and the Montgomery product of a plain scalar with one in Montgomery form is again
// plain.
template <class G>
struct PlainScalars {
  using Scalar = typename G::Scalar;

  GB_INLINE static Scalar reduced(const U256& x) {
    constexpr U256 order = G::Order::value;
    return {select(x < order, x, x - order)};
  }

  GB_INLINE static Scalar times(const Scalar& factor, const Scalar& plain) {
    return Scalar::multiply_cold(factor, plain);
  }
};

template <class G>
class Ecdsa : PlainScalars<G> {
  using PlainScalars<G>::reduced;
  using PlainScalars<G>::times;
  using Scalar = typename G::Scalar;

 public:
  using Group = G;
  static constexpr bool hashes_message = false;

  GB_INLINE static Scalar divisor(const U256& /*d*/, const U256& k) {
    return Scalar::from_integer(k);
  }

  GB_INLINE static Signature sign(const U256& d, const U256& e, const U256& /*k*/, const U256& x,
                                  const Scalar& inverse) {
    const Scalar r = reduced(x);
    return {r.limbs, times(inverse, reduced(e) + times(Scalar::from_integer(d), r)).limbs};
  }

  // w is 1 / s.
  GB_INLINE static ScalarPair scalars(const U256& e, const Signature& signature, const Scalar& w) {
    return {times(w, reduced(e)).limbs, times(w, {signature.r}).limbs};
  }

  GB_INLINE static bool matches(const U256& r, const U256& x) { return reduced(x).limbs == r; }
};

// In SM2, the private key d must be below N - 1, and verification needs no inverse.
template <class G>
class Sm2Signature : PlainScalars<G> {
  using PlainScalars<G>::reduced;
  using PlainScalars<G>::times;
  using Scalar = typename G::Scalar;

 public:
  using Group = G;
  static constexpr bool hashes_message = true;

  // Returns SM3(Z_A || message). The identity must be shorter than 8,192 bytes.
  GB_INLINE static U256 digest(const typename G::Entry::Bytes& key, ByteSpan id, ByteSpan message) {
    using Curve = typename G::Parameters;
    static constexpr U256 curve[] = {Curve::Q::value - U256::from(3), Curve::b, Curve::x, Curve::y};
    Sm3 z;
    z.update_number(8 * id.size, 2);
    z.update(id);
    repeat<4, false>([&](int i) GB_LAMBDA { z.update_number(curve[i]); });
    z.update_number(key.x.decode());
    z.update_number(key.y.decode());
    Sm3 e;
    e.update_number(z.finish());
    e.update(message);
    return e.finish();
  }

  GB_INLINE static Scalar divisor(const U256& d, const U256& /*k*/) {
    return Scalar::from_integer(d) + Scalar::one();
  }

  // The standard's s = (k - r d) / (1 + d) is computed as (k + r) / (1 + d) - r.
  GB_INLINE static Signature sign(const U256& /*d*/, const U256& e, const U256& k, const U256& x,
                                  const Scalar& inverse) {
    const Scalar r = reduced(e) + reduced(x);
    const Scalar sum = r + Scalar{k};
    return {r.limbs, select(sum.is_zero(), sum, times(inverse, sum) - r).limbs};
  }

  GB_INLINE static ScalarPair scalars(const Signature& signature) {
    return {signature.s, (Scalar{signature.r} + Scalar{signature.s}).limbs};
  }

  GB_INLINE static bool matches(const U256& e, const U256& r, const U256& x) {
    return (reduced(e) + reduced(x)).limbs == r;
  }
};

}  // namespace gapsbench
