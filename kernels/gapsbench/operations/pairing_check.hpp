// Defines the operations that tell whether a product of pairings is 1, for untrusted points.
#pragma once

#include "gapsbench/curve/membership.hpp"
#include "gapsbench/launch/operation.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/miller_product.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench {

// The points of G2 that all items of `pairing_check_fixed` share, and their stored lines.
template <class Curve, class Config>
struct SharedG2 {
  static constexpr int most = 8;
  using Q = Affine<Fq2<Curve, Config>>;

  struct Base {
    u32 bytes;  // The length of the list, whose points must all be in G2.
    typename Q::Bytes point[most];

    GB_INLINE int count() const { return static_cast<int>(bytes / sizeof point[0]); }
  };

  struct Table {
    static constexpr int jobs = most;
    KnownG2<Curve, Config, true> known[most];
  };
};

// With Fixed, the first points of `g1` pair with the shared points, and the rest with `g2`.
template <class Curve, class Switches, bool Fixed>
struct PairingCheck : Scheme {
  using Config = Switches;
  using Shared = SharedG2<Curve, Config>;
  using Base = std::conditional_t<Fixed, typename Shared::Base, None>;
  using Table = std::conditional_t<Fixed, typename Shared::Table, None>;
  static constexpr int steps = 4;
  static constexpr Cooperation cooperation(int step) {
    return step == 1 || step == 2 ? Cooperation::teams : Cooperation::none;
  }

  struct alignas(16) Input {
    u32 length[2];  // g1, g2
  };

  struct State {
    Fq12<Curve, Config> product;
    Status status;  // The first fault that can be seen before the Miller loop.
    bool in_g2, is_one;
  };

  struct alignas(16) Output {
    Status status;
    u32 valid;
  };

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    if (job < base.count()) table.known[job].fill(Q::decode(base.point[job]), 0);
  }

  GB_INLINE static void step(Index<0> /*points*/, const Item<PairingCheck>& item) {
    item.state.status = first_fault(item);
  }

  // A refused item has no pairs, but takes all of the barriers.
  template <int Lanes>
  GB_INLINE static void step(Index<1> /*miller*/, const Item<PairingCheck, Lanes>& item) {
    Pairs pairs = pairs_of(item);
    if (item.state.status != Status::ok) {
      if (may_skip<Config, Lanes>) return;
      pairs.count = 0;
    }
    Fq12On<Curve, Config, Lanes> f;
    item.state.in_g2 = MillerProduct<Curve, Config, Lanes>::evaluate(f, pairs);
    item.state.product = f.whole();
  }

  template <int Lanes>
  GB_INLINE static void step(Index<2> /*final_exp*/, const Item<PairingCheck, Lanes>& item) {
    if (may_skip<Config, Lanes> && status_of(item.state) != Status::ok) return;
    Fq12On<Curve, Config, Lanes> f(item.state.product);
    item.state.is_one = FinalExponentiation<Fq12On<Curve, Config, Lanes>>::gives_one(f);
  }

  GB_INLINE static void step(Index<3> /*answer*/, const Item<PairingCheck>& item) {
    item.out.status = status_of(item.state);
    if (item.out.status == Status::ok && item.state.is_one) item.out.valid = 1;
  }

 private:
  using P = Affine<Fq<Curve, Config>>;
  using Q = typename Shared::Q;
  using Pairs = PairList<Curve, Config>;
  static constexpr int g1 = 0, g2 = 1;  // The numbers of the inputs.

  template <int Lanes>
  GB_INLINE static Pairs pairs_of(const Item<PairingCheck, Lanes>& item) {
    Pairs pairs{static_cast<int>(item.in.length[g1] / sizeof(typename P::Bytes)), 0,
                reinterpret_cast<const typename P::Bytes*>(item.variable_input(g1).data), nullptr,
                reinterpret_cast<const typename Q::Bytes*>(item.variable_input(g2).data)};
    if constexpr (Fixed) {
      pairs.known_count = item.base().count();
      pairs.known = item.table().known;
    }
    return pairs;
  }

  // Whether a point of the twist is in G2 is left to the Miller loop, which finds it almost free.
  GB_INLINE static Status first_fault(const Item<PairingCheck>& item) {
    const u32* length = item.in.length;
    if (length[g1] % sizeof(typename P::Bytes) != 0) return blaming(g1, Status::partial_point);
    if (length[g2] % sizeof(typename Q::Bytes) != 0) return blaming(g2, Status::partial_point);
    const Pairs pairs = pairs_of(item);
    const auto own_count = static_cast<int>(length[g2] / sizeof(typename Q::Bytes));
    if (pairs.known_count + own_count != pairs.count) return blaming(g2, Status::unequal_counts);
    GB_ROLLED
    for (int i = 0; i < pairs.count; ++i) {
      if (!is_canonical<Curve>(pairs.p[i])) return blaming(g1, Status::out_of_range);
      if (!is_member<G1<Curve, Config>>(P::decode(pairs.p[i]))) {
        return blaming(g1, Status::not_in_group);
      }
    }
    GB_ROLLED
    for (int i = 0; i < own_count; ++i) {
      if (!is_canonical<Curve>(pairs.q[i])) return blaming(g2, Status::out_of_range);
      if (!is_usable_point<G2<Curve, Config>>(Q::decode(pairs.q[i]))) {
        return blaming(g2, Status::not_in_group);
      }
    }
    return Status::ok;
  }

  GB_INLINE static Status status_of(const State& state) {
    if (state.status != Status::ok) return state.status;
    return state.in_g2 ? Status::ok : blaming(g2, Status::not_in_group);
  }
};

}  // namespace gapsbench
