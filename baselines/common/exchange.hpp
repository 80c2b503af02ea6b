// Composes SM9's key exchange from a library's primitives.
#pragma once

#include "common/scheme_parts.hpp"
#include "gapsbench/operations/sm9/exchange.hpp"
#include "gapsbench/operations/sm9/send.hpp"

namespace gapsbench::baselines {

template <class L>
struct ExchangeMessage : WithRecordsOf<sm9::ExchangeMessage<HostConfig>> {
  using Peers = IdentityPoints<L, typename L::G1>;
  using Cache = typename Peers::Cache;

  struct Table : SingleFillJob, Peers {};

  static void fill(Table& table, const Base& base, int /*job*/) { table.fill(base.master_public); }

  static void step(Index<0> /*only*/, const Item<ExchangeMessage>& item) {
    U256 r;
    item.out.status = sm9::nonces_of(item, 1).next(r) ? Status::ok : Status::bad_nonce;
    if (item.out.status != Status::ok) return;
    item.out.nonce = Bytes32::encode(r);
    item.out.point = L::G1::encode(L::G1::multiply(item.table().of(item), r));
  }
};

template <class L>
struct ExchangeKey : WithRecordsOf<sm9::ExchangeKey<HostConfig, false>> {
  using Gt = typename L::Gt;

  struct Table : SingleFillJob {
    SystemBase<L, Gt> g;
  };

  static void fill(Table& table, const Base& base, int /*job*/) {
    table.g.fill(Gt::decode(base.g));
  }

  static void step(Index<0> /*only*/, const Item<ExchangeKey>& item) {
    typename L::G1::Value received;
    item.out.status = Status::bad_point;
    if (!decode_received<typename L::G1>(item.in.peer_point, received)) return;
    const U256 r = item.in.nonce.decode();
    const auto peer = standard_pairing<L>(received, L::G2::decode(item.in.key));
    sm9::finish_exchange(item, Gt::encode(item.table().g.multiply(r)), Gt::encode(peer),
                         Gt::encode(Gt::multiply(peer, r)));
  }
};

}  // namespace gapsbench::baselines
