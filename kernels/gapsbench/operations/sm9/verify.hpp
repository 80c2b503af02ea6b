// Defines SM9's verification. A malformed signature is reported as invalid, not as an error.
#pragma once

#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/miller.hpp"
#include "gapsbench/schemes/sm9_identities.hpp"
#include "gapsbench/schemes/sm9_signature.hpp"

namespace gapsbench::sm9 {

template <class Switches>
struct Verify : Scheme {
  using Config = Switches;
  using F12 = Fq12<Config>;
  using Signers = IdentityPoints<G2<Config>>;
  using Cache = typename Signers::Cache;
  static constexpr int steps = 5;
  static constexpr bool forked = true;
  static constexpr Cooperation cooperation(int step) {
    return step == 1 || step == 2 ? Cooperation::teams : Cooperation::none;
  }

  struct Base {
    typename G2<Config>::Entry::Bytes master_public;
    typename F12::Bytes g;
    u32 hid;
  };

  struct Table {
    static constexpr int jobs = SystemBase<Gt<Config>>::jobs + Signers::jobs;
    SystemBase<Gt<Config>> g;
    Signers signers;
  };

  struct Scratch {
    typename SystemBase<Gt<Config>>::Scratch power;
    typename Signers::Scratch point;
  };

  struct Input {
    Bytes32 h;
    typename G1<Config>::Entry::Bytes s;
    u32 length[2];  // id, message
  };

  // With the standard's names: s is the signature's point, p = [h1]P2 + Ppub, u = e(s, p), t = g^h.
  struct State {
    typename G1<Config>::Entry s;
    typename G2<Config>::Entry p;
    F12 u, t;
    bool well_formed;
  };

  struct alignas(16) Output {
    Status status;
    u32 valid;
  };

  GB_INLINE static void fill(Table& table, const Base& base, int number) {
    FillJob job(number);
    job.run_if_in(table.g, F12::decode(base.g));
    job.run_if_in(table.signers, G2<Config>::Entry::decode(base.master_public));
  }

  GB_INLINE static void step(Index<0> /*signer*/, const Item<Verify>& item) {
    State& state = item.state;
    state.well_formed =
        in_range<N>(item.in.h.decode()) && G1<Config>::decode_checked(item.in.s, state.s);
    if (!state.well_formed) {
      state.s = {};
      state.p = {};
      return;
    }
    const U256 h1 = hash_identity(item.variable_input(0), item.base().hid);
    state.p =
        item.table().signers.of(h1, item.cache(), cache_time(item.launch), item.scratch.point);
  }

  template <int Lanes>
  GB_INLINE static void step(Index<1> /*miller*/, const Item<Verify, Lanes>& item) {
    if (may_skip<Config, Lanes> && !item.state.well_formed) return;
    Fq12On<Curve, Config, Lanes> f;
    MillerFunction<Curve, Config, Lanes>::evaluate(f, item.state.s, item.state.p);
    item.state.u = f.whole();
  }

  template <int Lanes>
  GB_INLINE static void step(Index<2> /*final_exp*/, const Item<Verify, Lanes>& item) {
    if (may_skip<Config, Lanes> && !item.state.well_formed) return;
    Fq12On<Curve, Config, Lanes> f(item.state.u);
    FinalExponentiation<Fq12On<Curve, Config, Lanes>>::apply(f);
    item.state.u = f.whole();
  }

  GB_INLINE static void step(Index<3> /*power*/, const Item<Verify>& item) {
    const U256 h = item.in.h.decode();
    if (in_range<N>(h)) item.state.t = item.table().g.multiply(h, item.scratch.power);
  }

  GB_INLINE static void step(Index<4> /*compare*/, const Item<Verify>& item) {
    const State& state = item.state;
    item.out.status = Status::ok;
    if (state.well_formed &&
        meets_challenge(item.in.h.decode(), item.variable_input(1), state.u, state.t)) {
      item.out.valid = 1;
    }
  }
};

}  // namespace gapsbench::sm9
