// Composes SM9's key generation, signing and verification from a library's primitives.
#pragma once

#include "common/scheme_parts.hpp"
#include "gapsbench/operations/sm9/keys.hpp"
#include "gapsbench/operations/sm9/sign.hpp"
#include "gapsbench/operations/sm9/verify.hpp"

namespace gapsbench::baselines {

template <class G>
using OurGroup = std::conditional_t<std::is_same_v<typename G::Bytes, G1Bytes>, sm9::G1<HostConfig>,
                                    sm9::G2<HostConfig>>;

template <class L, class G>
struct KeyGeneration : WithRecordsOf<sm9::KeyGeneration<OurGroup<G>>> {
  struct Table : SingleFillJob, SystemBase<L, G> {};

  static void fill(Table& table, const auto& /*base*/, int /*job*/) { table.fill(generator<G>()); }

  static void step(Index<0> /*only*/, const auto& item) {
    const U256 s = item.base().master_key.decode();
    const U256 h1 = sm9::hash_identity(item.variable_input(0), item.base().hid);
    const U256 sum = minus_mod_n(h1, sm9::N::value - s);
    item.out.status = sum.is_zero() ? Status::no_user_key : Status::ok;
    if (!sum.is_zero()) item.out.key = G::encode(item.table().multiply(L::quotient(s, sum)));
  }
};

inline U256 hash_message(ByteSpan message, const GtBytes& w) {
  return sm9::hash_to_range(2, message, bytes_of(w));
}

template <class L>
struct Sign : WithRecordsOf<sm9::Sign<HostConfig, false>> {
  struct Table : SingleFillJob {
    SystemBase<L, typename L::Gt> g;
  };

  static void fill(Table& table, const Base& base, int /*job*/) {
    table.g.fill(L::Gt::decode(base.g));
  }

  static void step(Index<0> /*only*/, const Item<Sign>& item) {
    auto nonces = sm9::nonces_of(item, 1);
    item.out.status = Status::bad_nonce;
    for (U256 r; item.out.status != Status::ok && nonces.next(r);) {
      const U256 h =
          hash_message(item.variable_input(0), L::Gt::encode(item.table().g.multiply(r)));
      if (h == r) continue;
      item.out.h = Bytes32::encode(h);
      item.out.s = L::G1::encode(L::G1::multiply(L::G1::decode(item.in.key), minus_mod_n(r, h)));
      item.out.status = Status::ok;
    }
  }
};

template <class L>
struct Verify : WithRecordsOf<sm9::Verify<HostConfig>> {
  using Signers = IdentityPoints<L, typename L::G2>;
  using Cache = typename Signers::Cache;

  struct Table : SingleFillJob {
    SystemBase<L, typename L::Gt> g;
    Signers signers;
  };

  static void fill(Table& table, const Base& base, int /*job*/) {
    table.g.fill(L::Gt::decode(base.g));
    table.signers.fill(base.master_public);
  }

  static void step(Index<0> /*only*/, const Item<Verify>& item) {
    item.out.status = Status::ok;
    const U256 h = item.in.h.decode();
    typename L::G1::Value s;
    if (!in_range<sm9::N>(h) || !decode_received<typename L::G1>(item.in.s, s)) return;
    auto w = standard_pairing<L>(s, item.table().signers.of(item));
    L::Gt::add(w, item.table().g.multiply(h));
    item.out.valid = hash_message(item.variable_input(1), L::Gt::encode(w)) == h ? 1 : 0;
  }
};

}  // namespace gapsbench::baselines
