// Defines the operation that computes one party's key and confirmations in SM9's key exchange, in
// either role.
#pragma once

#include "gapsbench/base/fill_job.hpp"
#include "gapsbench/curve/scalar_mul/known_base.hpp"
#include "gapsbench/operations/sm9/private_pairing.hpp"
#include "gapsbench/operations/variable_mul.hpp"
#include "gapsbench/schemes/sm9_exchange.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

// Checks the peer's confirmation, if there is one, and writes the output. The arguments are g
// raised to this party's nonce, to the peer's nonce, and to the product of both.
template <class Op, class Power>
GB_INLINE void finish_exchange(const Item<Op>& item, const Power& own_power,
                               const Power& peer_power, const Power& joint_power) {
  const auto& in = item.in;
  auto& out = item.out;
  const Party self{item.variable_input(0), bytes_of(in.point), bytes_of(own_power)};
  const Party peer{item.variable_input(1), bytes_of(in.peer_point), bytes_of(peer_power)};
  const bool first = in.role == Role::initiator;
  const Transcript transcript{first ? self : peer, first ? peer : self, bytes_of(joint_power)};
  const Bytes32 inner = transcript.inner_hash();
  const U256 expected = transcript.confirmation(first ? Role::responder : Role::initiator, inner);
  const ByteSpan received = item.variable_input(2);
  if (received.size != 0 &&
      (received.size != 32 || declassified(load_number(received.data) != expected))) {
    out.status = Status::bad_confirmation;
    return;
  }
  out.status = Status::ok;
  out.confirmation = Bytes32::encode(transcript.confirmation(in.role, inner));
  out.peer_confirmation = Bytes32::encode(expected);
  out.key_length = in.key_bytes;
  transcript.derive(item.variable_output(), in.key_bytes);
}

template <class Switches, bool FixedKey>
struct ExchangeKey : Scheme {
  using Config = Switches;
  using G = Gt<Config>;
  using Power = typename G::Entry::Bytes;
  using Point = typename G1<Config>::Entry::Bytes;
  using Paired = PrivatePairing<Config, FixedKey>;
  static constexpr int steps = 5;
  static constexpr bool forked = true;

  static constexpr Cooperation cooperation(int step) {
    if (step == 2) return CooperativeMul<G>::cooperation;
    return step < 2 ? Cooperation::teams : Cooperation::none;
  }

  struct Base : Paired::InBase {
    Point master_public;
    Power g;
  };

  struct Table {
    static constexpr int jobs = SystemBase<G>::jobs + Paired::Table::jobs;
    SystemBase<G> g;
    typename Paired::Table key;
  };

  struct Scratch {
    typename SystemBase<G>::Scratch own;
    typename CooperativeMul<G>::Scratch joint;
  };

  struct Input : Paired::InItem {
    Bytes32 nonce;
    Point point, peer_point;
    Role role;
    u32 key_bytes;
    u32 length[3];  // id, peer_id, peer_confirmation
  };

  // Holds g raised to the peer's nonce, to this party's nonce, and to the product of both.
  struct State {
    Paired peer;
    Power own, joint;
  };

  struct Output {
    Bytes32 confirmation, peer_confirmation;
    Status status;
    u32 key_length;
  };

  static u32 variable_output_bytes(const Input& in) { return in.key_bytes; }

  GB_INLINE static void fill(Table& table, const Base& base, int number) {
    FillJob job(number);
    job.run_if_in(table.g, G::Entry::decode(base.g));
    if constexpr (FixedKey) job.run_if_in(table.key, Paired::Key::decode(base.key));
  }

  template <int Lanes>
  GB_INLINE static void step(Index<0> /*miller*/, const Item<ExchangeKey, Lanes>& item) {
    item.state.peer.template miller<Lanes>(&item.in.peer_point, item.in, &item.table().key);
  }

  template <int Lanes>
  GB_INLINE static void step(Index<1> /*final_exp*/, const Item<ExchangeKey, Lanes>& item) {
    item.state.peer.template final_exp<Lanes>();
  }

  template <int Lanes>
  GB_INLINE static void step(Index<2> /*joint*/, const Item<ExchangeKey, Lanes>& item) {
    State& state = item.state;
    if (may_skip<Config, Lanes> && state.peer.status != Status::ok) return;
    const U256 r = item.in.nonce.decode();
    if constexpr (Lanes == 1) {
      state.joint = CooperativeMul<G>::of(state.peer.value, r, item.scratch.joint);
    } else {
      state.joint = CooperativeMul<G>::template in_team<Lanes>(state.peer.value, r);
    }
  }

  GB_INLINE static void step(Index<3> /*own*/, const Item<ExchangeKey>& item) {
    item.state.own = item.table().g.multiply(item.in.nonce.decode(), item.scratch.own).encode();
  }

  GB_INLINE static void step(Index<4> /*derive*/, const Item<ExchangeKey>& item) {
    const State& state = item.state;
    item.out.status = state.peer.status;
    if (state.peer.status != Status::ok) return;
    finish_exchange(item, state.own, state.peer.value.encode(), state.joint);
  }
};

}  // namespace gapsbench::sm9
