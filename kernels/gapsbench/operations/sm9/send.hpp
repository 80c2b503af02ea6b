// Defines the SM9 operations that send to an identity: the message of a key exchange, key
// encapsulation and encryption.
#pragma once

#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/schemes/sm9_encryption.hpp"
#include "gapsbench/schemes/sm9_hashes.hpp"
#include "gapsbench/schemes/sm9_identities.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

// Computes [r]Q, where Q is the point of the identity in the item's first variable input. Fails if
// the result is infinity, which happens only for an identity that can have no key.
template <class Op, class Recipients>
GB_INLINE Status multiply_recipient(typename Op::Point& out, const U256& r, const Item<Op>& item,
                                    const Recipients& recipients,
                                    typename Recipients::Scratch& scratch) {
  const U256 h1 = hash_identity(item.variable_input(0), item.base().hid);
  const auto point = recipients.multiple(h1, r, item.cache(), cache_time(item.launch), scratch);
  if (declassified(point.is_infinity())) return Status::no_user_key;
  out = point.to_affine().encode();
  return Status::ok;
}

template <class Switches>
struct ExchangeMessage : Scheme {
  using Config = Switches;
  using Point = typename G1<Config>::Entry::Bytes;
  using Table = Recipients<Config>;
  using Cache = typename Table::Cache;
  using Scratch = typename Table::Scratch;

  struct Base {
    Point master_public;
    u32 hid;
  };

  struct alignas(16) Input {
    u32 length[2];  // peer_id, nonce
  };

  struct Output {
    Bytes32 nonce;
    Point point;
    Status status;
  };

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(G1<Config>::Entry::decode(base.master_public), job);
  }

  GB_INLINE static void step(Index<0> /*only*/, const Item<ExchangeMessage>& item) {
    U256 r;
    Output& out = item.out;
    out.status = nonces_of(item, 1).next(r)
                     ? multiply_recipient(out.point, r, item, item.table(), item.scratch)
                     : Status::bad_nonce;
    if (out.status == Status::ok) out.nonce = Bytes32::encode(r);
  }
};

// Encapsulates a key, and passes it to KeyUse, which is Encapsulation or Encryption. KeyUse has:
//
//   Input                  whose variable inputs start with the identity and the nonce
//   Output, variable_output_bytes
//   use_key(item, c, kdf)  writes the output, or returns false if the derived key is all zero
template <class Switches, class KeyUse>
struct Send : Scheme {
  using Config = Switches;
  using Point = typename G1<Config>::Entry::Bytes;
  using Input = typename KeyUse::Input;
  using Output = typename KeyUse::template Output<Point>;
  using Cache = typename Recipients<Config>::Cache;
  static constexpr int steps = 3;
  static constexpr bool forked = true;
  static constexpr int power_step = 1;

  struct Base {
    Point master_public;
    typename Fq12<Config>::Bytes g;
    u32 hid;
  };

  struct Table {
    static constexpr int jobs = SystemBase<Gt<Config>>::jobs + Recipients<Config>::jobs;
    SystemBase<Gt<Config>> g;
    Recipients<Config> recipients;
  };

  struct Scratch {
    typename SystemBase<Gt<Config>>::Scratch power;
    typename Recipients<Config>::Scratch point;
  };

  struct State {
    KemSecret<G1<Config>, Gt<Config>> secret;
    Status status;
  };

  static u32 variable_output_bytes(const Input& in) { return KeyUse::variable_output_bytes(in); }

  GB_INLINE static void fill(Table& table, const Base& base, int number) {
    FillJob job(number);
    job.run_if_in(table.g, Fq12<Config>::decode(base.g));
    job.run_if_in(table.recipients, G1<Config>::Entry::decode(base.master_public));
  }

  GB_INLINE static void step(Index<0> /*point*/, const Item<Send>& item) {
    U256 r;
    item.state.status = nonces_of(item, 1).next(r) ? make_point(r, item) : Status::bad_nonce;
  }

  GB_INLINE static void step(Index<1> /*power*/, const Item<Send>& item) {
    U256 r;
    if (nonces_of(item, 1).next(r)) make_power(r, item);
  }

  GB_INLINE static void step(Index<2> /*derive*/, const Item<Send>& item) {
    item.out.status = item.state.status;
    if (item.state.status != Status::ok || use_key(item)) return;
    auto nonces = nonces_of(item, 1);
    U256 r;
    nonces.next(r);  // Skips the nonce that has just failed.
    while (nonces.next(r)) {
      make_point(r, item);
      make_power(r, item);
      if (use_key(item)) return;
    }
    item.out.status = Status::zero_key;
  }

 private:
  GB_CALL static Status make_point(const U256& r, const Item<Send>& item) {
    return multiply_recipient(item.state.secret.c, r, item, item.table().recipients,
                              item.scratch.point);
  }

  GB_CALL static void make_power(const U256& r, const Item<Send>& item) {
    item.state.secret.w = item.table().g.multiply(r, item.scratch.power).encode();
  }

  GB_CALL static bool use_key(const Item<Send>& item) {
    Kdf kdf;
    item.state.secret.start(kdf, item.variable_input(0));
    return KeyUse::use_key(item, item.state.secret.c, kdf);
  }
};

struct Encapsulation {
  struct alignas(16) Input {
    u32 key_bytes;
    u32 length[2];  // id, nonce
  };

  template <class Point>
  struct Output {
    Point ciphertext;
    Status status;
    u32 key_length;
  };

  static u32 variable_output_bytes(const Input& in) { return in.key_bytes; }

  template <class Op, class Point>
  GB_INLINE static bool use_key(const Item<Op>& item, const Point& c, Kdf& kdf) {
    if (!kdf.read(item.variable_output(), item.in.key_bytes)) return false;
    item.out.ciphertext = c;
    item.out.key_length = item.in.key_bytes;
    return true;
  }
};

struct Encryption {
  struct Input {
    Cipher cipher;
    u32 length[3];  // id, nonce, message
  };

  template <class Point>
  struct alignas(16) Output {
    Status status;
    u32 ciphertext_length;
  };

  GB_INLINE static u32 variable_output_bytes(const Input& in) {
    return Envelope::head_bytes + Envelope::sealed_size(in.cipher, in.length[2]);
  }

  template <class Op, class Point>
  GB_INLINE static bool use_key(const Item<Op>& item, const Point& c, Kdf& kdf) {
    auto& head = *reinterpret_cast<Envelope::Head<Point>*>(item.variable_output());
    u8* c2 = item.variable_output() + sizeof head;
    if (!Envelope::seal<SboxFor<typename Op::Config>>(kdf, item.in.cipher, item.variable_input(2),
                                                      c2, head.c3))
      return false;
    head.c1 = c;
    item.out.ciphertext_length = variable_output_bytes(item.in);
    return true;
  }
};

}  // namespace gapsbench::sm9
