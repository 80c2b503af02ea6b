// Composes SM9's key encapsulation and encryption from a library's primitives.
#pragma once

#include "common/scheme_parts.hpp"
#include "gapsbench/operations/sm9/receive.hpp"
#include "gapsbench/operations/sm9/send.hpp"

namespace gapsbench::baselines {

using KemSecret = sm9::KemSecret<sm9::G1<HostConfig>, sm9::Gt<HostConfig>>;

// Encapsulates or encrypts. KeyUse is sm9::Encapsulation or sm9::Encryption.
template <class L, class KeyUse>
struct Send : WithRecordsOf<sm9::Send<HostConfig, KeyUse>> {
  using Recipients = IdentityPoints<L, typename L::G1>;
  using Cache = typename Recipients::Cache;

  struct Table : SingleFillJob {
    SystemBase<L, typename L::Gt> g;
    Recipients recipients;
  };

  static void fill(Table& table, const auto& base, int /*job*/) {
    table.g.fill(L::Gt::decode(base.g));
    table.recipients.fill(base.master_public);
  }

  static void step(Index<0> /*only*/, const Item<Send>& item) {
    const auto recipient = item.table().recipients.of(item);
    auto nonces = sm9::nonces_of(item, 1);
    item.out.status = Status::bad_nonce;
    for (U256 r; item.out.status != Status::ok && nonces.next(r);) {
      const KemSecret secret{L::G1::encode(L::G1::multiply(recipient, r)),
                             L::Gt::encode(item.table().g.multiply(r))};
      Kdf kdf;
      secret.start(kdf, item.variable_input(0));
      item.out.status = KeyUse::use_key(item, secret.c, kdf) ? Status::ok : Status::zero_key;
    }
  }
};

// Gives the KDF its input C || e(C, key) || id. Returns false if C is not in G1.
template <class L>
bool start_receiving(Kdf& kdf, const G1Bytes& c, const G2Bytes& key, ByteSpan id) {
  typename L::G1::Value point;
  if (!decode_received<typename L::G1>(c, point)) return false;
  KemSecret{c, L::Gt::encode(standard_pairing<L>(point, L::G2::decode(key)))}.start(kdf, id);
  return true;
}

template <class L>
struct Decapsulate : WithRecordsOf<sm9::Decapsulate<HostConfig, false>> {
  static void step(Index<0> /*only*/, const Item<Decapsulate>& item) {
    Kdf kdf;
    if (!start_receiving<L>(kdf, item.in.ciphertext, item.in.key, item.variable_input(0))) {
      item.out.status = Status::bad_point;
    } else if (kdf.read(item.variable_output(), item.in.key_bytes)) {
      item.out = {Status::ok, item.in.key_bytes};
    } else {
      item.out.status = Status::zero_key;
    }
  }
};

template <class L>
struct Decrypt : WithRecordsOf<sm9::Decrypt<HostConfig, false>> {
  static void step(Index<0> /*only*/, const Item<Decrypt>& item) {
    using sm9::Envelope;
    const ByteSpan whole = item.variable_input(0);
    item.out.status = Status::bad_length;
    if (whole.size < Envelope::head_bytes) return;
    const ByteSpan c2 = whole.subspan(Envelope::head_bytes);
    if (!Envelope::can_have_size(item.in.cipher, c2.size)) return;
    const auto& [c1, c3] = *reinterpret_cast<const Envelope::Head<G1Bytes>*>(whole.data);
    Kdf kdf;
    item.out.status = start_receiving<L>(kdf, c1, item.in.key, item.variable_input(1))
                          ? Envelope::open<sm4::ByteSbox>(kdf, item.in.cipher, c2, c3.decode(),
                                                          item.variable_output(), item.out.length)
                          : Status::bad_point;
  }
};

}  // namespace gapsbench::baselines
