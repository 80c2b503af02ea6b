// Wraps GmSSL's own SM9 schemes as operations on our records. Each scheme has the standard's hid
// built in.
#pragma once

#include "common/sm9.hpp"
#include "gmssl/groups.hpp"

namespace gapsbench::baselines::gmssl {

// The nonces of the current item, which rand_bytes in adapter.cpp hands to the library.
inline thread_local Nonces<sm9::N>* current_nonces = nullptr;

// Makes a call to the library while the item's nonces are current, and returns whether it
// succeeded.
template <class Op, class Call>
bool with_nonces(const Item<Op>& item, const Call& call) {
  auto nonces = sm9::nonces_of(item, 1);
  current_nonces = &nonces;
  const bool done = call() == 1;
  current_nonces = nullptr;
  return done;
}

// The base of a scheme whose table holds only the master public key, which lies in G.
template <class L, class G, class Ours>
struct WithMasterKey : WithRecordsOf<Ours> {
  struct Table : SingleFillJob {
    typename L::Api::template Key<typename G::Value, typename L::Number> master;
  };

  static void fill(Table& table, const typename Ours::Base& base, int /*job*/) {
    table.master.master_public = G::decode(base.master_public);
  }
};

// GmSSL only copies the master public key into the user's key, so it may stay unset.
template <class L, class Public, class G, auto Extract>
struct KeyGeneration : WithRecordsOf<sm9::KeyGeneration<OurGroup<G>>> {
  template <class Secret>
  using Key = typename L::Api::template Key<typename Public::Value, Secret>;

  static void step(Index<0> /*only*/, const Item<KeyGeneration>& item) {
    Key<typename L::Number> master{{}, L::number(item.base().master_key)};
    Key<typename G::Value> key;
    const ByteSpan id = item.variable_input(0);
    const bool made = (L::Api::get().*Extract)(&master, id.data, id.size, &key) == 1;
    item.out.status = made ? Status::ok : Status::no_user_key;
    if (made) item.out.key = G::encode(key.secret);
  }
};

template <class Api>
typename Api::Sm3Context start_h2(ByteSpan message) {
  const u8 prefix = 2;
  typename Api::Sm3Context hash;
  Api::get().sm3_init(&hash);
  Api::get().sm3_update(&hash, &prefix, 1);
  Api::get().sm3_update(&hash, message.data, message.size);
  return hash;
}

template <class L, class Api = typename L::Api>
struct Sign : WithMasterKey<L, typename L::G2, sm9::Sign<HostConfig, false>> {
  static void step(Index<0> /*only*/, const Item<Sign>& item) {
    const typename Api::template Key<typename Api::TwistPoint, typename Api::Point> key{
        item.table().master.master_public, L::G1::decode(item.in.key)};
    const auto hash = start_h2<Api>(item.variable_input(0));
    typename Api::Signature signature;
    item.out.status = Status::bad_nonce;
    if (!with_nonces(item, [&] { return Api::get().sign(&key, &hash, &signature); })) return;
    item.out.h = L::bytes(signature.h);
    item.out.s = L::G1::encode(signature.s);
    item.out.status = Status::ok;
  }
};

template <class L, class Api = typename L::Api>
struct Verify : WithMasterKey<L, typename L::G2, sm9::Verify<HostConfig>> {
  static void step(Index<0> /*only*/, const Item<Verify>& item) {
    item.out.status = Status::ok;
    typename Api::Signature signature{L::number(item.in.h), {}};
    if (!in_range<sm9::N>(item.in.h.decode())) return;
    if (!decode_received<typename L::G1>(item.in.s, signature.s)) return;
    const auto hash = start_h2<Api>(item.variable_input(1));
    const ByteSpan id = item.variable_input(0);
    const int result = Api::get().verify(&item.table().master, id.data, id.size, &hash, &signature);
    item.out.valid = result == 1 ? 1 : 0;
  }
};

template <class L, class Api = typename L::Api>
struct Encapsulate : WithMasterKey<L, typename L::G1, sm9::Send<HostConfig, sm9::Encapsulation>> {
  static void step(Index<0> /*only*/, const Item<Encapsulate>& item) {
    const ByteSpan id = item.variable_input(0);
    typename Api::Point c;
    const bool made = with_nonces(item, [&] {
      return Api::get().encap(&item.table().master, id.data, id.size, item.in.key_bytes,
                              item.variable_output(), &c);
    });
    item.out.status = made ? Status::ok : Status::bad_nonce;
    if (!made) return;
    item.out.ciphertext = L::G1::encode(c);
    item.out.key_length = item.in.key_bytes;
  }
};

template <class L, class Api = typename L::Api>
struct Decapsulate : WithRecordsOf<sm9::Decapsulate<HostConfig, false>> {
  static void step(Index<0> /*only*/, const Item<Decapsulate>& item) {
    const typename Api::template Key<typename Api::Point, typename Api::TwistPoint> key{
        {}, L::G2::decode(item.in.key)};
    const ByteSpan id = item.variable_input(0);
    const u32 size = item.in.key_bytes;
    typename Api::Point c;
    if (!decode_received<typename L::G1>(item.in.ciphertext, c)) {
      item.out.status = Status::bad_point;
    } else if (Api::get().decap(&key, id.data, id.size, &c, size, item.variable_output()) == 1) {
      item.out = {Status::ok, size};
    } else {
      item.out.status = Status::zero_key;
    }
  }
};

template <class L, class Api = typename L::Api>
struct ExchangeMessage : WithMasterKey<L, typename L::G1, sm9::ExchangeMessage<HostConfig>> {
  static void step(Index<0> /*only*/, const Item<ExchangeMessage>& item) {
    const ByteSpan id = item.variable_input(0);
    typename Api::Point point;
    typename Api::Number r;
    const bool made = with_nonces(item, [&] {
      return Api::get().exch_message(&item.table().master, id.data, id.size, &point, &r);
    });
    item.out.status = made ? Status::ok : Status::bad_nonce;
    if (!made) return;
    item.out.nonce = L::bytes(r);
    item.out.point = L::G1::encode(point);
  }
};

}  // namespace gapsbench::baselines::gmssl
