// Defines SM9's signing, with a private key in each item, or with a FixedKey for all.
#pragma once

#include "gapsbench/base/fill_job.hpp"
#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/schemes/sm9_signature.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::sm9 {

template <class Switches, bool FixedKey>
struct Sign : Scheme {
  using Config = Switches;
  using G = G1<Config>;
  using Point = typename G::Entry::Bytes;
  using Key = KnownBase<G, FixedKey && Config::sign_table == SignTable::on>;
  static constexpr int steps = 2;
  static constexpr int power_step = 0;

  struct Base : KeyField<Point, FixedKey> {
    typename Affine<Fq2<Config>>::Bytes master_public;
    typename Fq12<Config>::Bytes g;
  };

  struct Table {
    static constexpr int jobs = SystemBase<Gt<Config>>::jobs + Key::jobs;
    SystemBase<Gt<Config>> g;
    Key key;
  };

  struct Scratch {
    typename SystemBase<Gt<Config>>::Scratch power;
    typename Key::Scratch multiple;
  };

  struct alignas(16) Input : KeyField<Point, !FixedKey> {
    u32 length[2];  // message, nonce
  };

  struct State {
    Challenge challenge;
    bool made;
  };

  struct Output {
    Bytes32 h;
    Point s;
    Status status;
  };

  GB_INLINE static void fill(Table& table, const Base& base, int number) {
    FillJob job(number);
    job.run_if_in(table.g, Fq12<Config>::decode(base.g));
    if constexpr (FixedKey) job.run_if_in(table.key, G::Entry::decode(base.key));
  }

  GB_INLINE static void step(Index<0> /*challenge*/, const Item<Sign>& item) {
    auto nonces = nonces_of(item, 1);
    item.state.made = make_challenge(item.state.challenge, item.table().g, item.variable_input(0),
                                     nonces, item.scratch.power);
  }

  GB_INLINE static void step(Index<1> /*response*/, const Item<Sign>& item) {
    item.out.status = item.state.made ? Status::ok : Status::bad_nonce;
    if (!item.state.made) return;
    item.out.h = Bytes32::encode(item.state.challenge.h);
    item.out.s = G::to_entry(times_key(item.state.challenge.l, item)).encode();
  }

 private:
  GB_INLINE static typename G::Element times_key(const U256& l, const Item<Sign>& item) {
    if constexpr (FixedKey) {
      return item.table().key.multiply(l, item.scratch.multiple);
    } else {
      return VariableBase<G>::multiply(G::Entry::decode(item.in.key), l, item.scratch.multiple);
    }
  }
};

}  // namespace gapsbench::sm9
