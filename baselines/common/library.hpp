// Specifies what an adapter for SM9 must provide, so that the operations and schemes are written
// only once for all libraries.
//
// A library L has the groups G1, G2 and Gt, and:
//   pairing(p, q)         the standard's value, or that value to the power 2t(6t^2 + 3t + 1)
//   quotient(a, b)        a / b mod N
//   precomputes           whether its schemes get the tables and the cache of GAPS, Table 1
//
// A group, written additively, has:
//   Value                 the library's own type for an element, which must be plain data
//   Bytes                 our canonical encoding of an element
//   decode(bytes)         the Value of bytes that are known to encode a member
//   encode(a)             the Bytes of a Value
//   add(a, b), twice(a)   work in place
//   multiply(a, k)        [k]a, for k below N
//   normalize(a)          converts a to the form that is cheapest to add
//   Fixed                 a fixed-base table, with fill(a) and then multiply(k)
//
// G1 also has decode_checked(bytes, a), which returns whether a point with coordinates below q is a
// member.
//
// Adapters serve only measurements, so they need not handle the point at infinity.
#pragma once

#include "gapsbench/schemes/sm9_types.hpp"
#include "gapsbench/tower/fp12.hpp"

namespace gapsbench::baselines {

// The Config with which an adapter names our records and converts our constants.
using HostConfig = Defaults<Backend::cpu>;

using G1Bytes = sm9::G1<HostConfig>::Entry::Bytes;
using G2Bytes = sm9::G2<HostConfig>::Entry::Bytes;
using GtBytes = sm9::Fq12<HostConfig>::Bytes;
using Fq2Bytes = sm9::Fq2<HostConfig>::Bytes;

// coefficient[k] is the member of GtBytes that holds the coefficient of w^k.
inline constexpr Fq2Bytes GtBytes::* coefficient[] = {&GtBytes::w0, &GtBytes::w1, &GtBytes::w2,
                                                      &GtBytes::w3, &GtBytes::w4, &GtBytes::w5};

// Returns the standard's generator P1 or P2, whichever lies in G.
template <class G>
typename G::Value generator() {
  if constexpr (std::is_same_v<typename G::Bytes, G1Bytes>) {
    return G::decode(sm9::G1<HostConfig>::generator().encode());
  } else {
    return G::decode(sm9::G2<HostConfig>::generator().encode());
  }
}

// Decodes an untrusted point, and returns whether it is in G1.
template <class G>
bool decode_received(const G1Bytes& bytes, typename G::Value& point) {
  constexpr U256 q = sm9::Q::value;
  return bytes.x.decode() < q && bytes.y.decode() < q && G::decode_checked(bytes, point);
}

template <class L>
bool has_standard_pairing() {
  // The first 32 bytes of e(P1, P2).
  constexpr U256 known =
      from_hex("256943fbdb2bf87ab91ae7fbeaff14e146cf7e2279b9d155d13461e09b22f523");
  static const bool standard =
      L::Gt::encode(L::pairing(generator<typename L::G1>(), generator<typename L::G2>()))
          .w5.c1.decode() == known;
  return standard;
}

// Returns the standard's e(p, q). If the library computes a power of that, p is first divided by
// the exponent, which is cheaper than a power in GT.
template <class L>
typename L::Gt::Value standard_pairing(const typename L::G1::Value& p,
                                       const typename L::G2::Value& q) {
  if (has_standard_pairing<L>()) return L::pairing(p, q);
  static const U256 undo = L::quotient(U256::from(1), in_t<sm9::Curve>({12, 6, 2, 0}));
  return L::pairing(L::G1::multiply(p, undo), q);
}

}  // namespace gapsbench::baselines
