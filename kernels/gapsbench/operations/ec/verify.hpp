// Defines verification by ECDSA or SM2 as stages. S is one of the classes of
// schemes/signatures.hpp.
#pragma once

#include "gapsbench/operations/ec/point_stages.hpp"
#include "gapsbench/operations/ec/records.hpp"
#include "gapsbench/random/nonces.hpp"
#include "gapsbench/schemes/signatures.hpp"

namespace gapsbench {

template <class S>
struct EcVerify : std::conditional_t<S::hashes_message, Scheme, Primitive> {
  using G = typename S::Group;
  using Config = typename G::Config;
  using Known = KnownTerm<G>;
  using Unknown = UnknownTerm<G>;
  using Table = typename Known::Table;
  using Scratch = typename Unknown::Scratch;
  using Records = ec::Records<typename G::Entry::Bytes>;
  using Input = std::conditional_t<S::hashes_message, typename Records::VerifyMessage,
                                   typename Records::VerifyDigest>;
  using Output = std::conditional_t<S::hashes_message, typename Records::VerifyResult, u32>;

  // A malformed item gets zero scalars and infinity as its key, so that its sum is infinity and it
  // is invalid.
  struct State : PointSum<G> {
    typename G::Entry point;
    Invertible<typename G::Scalar> w;
    U256 u, v;
  };

  static constexpr bool jacobian = !Known::batched || !Unknown::batched;
  using Stages =
      std::tuple<When<!S::hashes_message, PerItemStage>,
                 When<!S::hashes_message, Inversion<State, &State::w>>, PerItemStage,
                 typename Unknown::template Stage<State>, typename Known::template Stage<State>,
                 When<!Known::staged || !Unknown::staged, PerItemStage>,
                 When<jacobian, Inversion<State, &State::z>>, PerItemStage>;
  static constexpr int steps = std::tuple_size_v<Stages>;
  static constexpr Cooperation cooperation(int step) {
    return step == 5 ? Unknown::cooperation : Cooperation::none;
  }

  GB_INLINE static void fill(Table& table, const None& /*base*/, int job) {
    table.fill(G::generator(), job);
  }

  GB_INLINE static void step(Index<0> /*divisor*/, const Item<EcVerify>& item) {
    const U256 s = item.in.s.decode();
    item.state.w.value = G::Scalar::from_integer(select(in_range<Order>(s), s, U256{}));
  }

  GB_INLINE static void step(Index<2> /*admit*/, const Item<EcVerify>& item) {
    State& state = item.state;
    const Signature signature{item.in.r.decode(), item.in.s.decode()};
    typename G::Entry key;
    ScalarPair scalars{};
    if (in_range<Order>(signature.r) && in_range<Order>(signature.s) &&
        G::decode_checked(item.in.public_key, key)) {
      if constexpr (S::hashes_message) {
        scalars = S::scalars(signature);
      } else {
        scalars = S::scalars(item.in.digest.decode(), signature, state.w.value);
      }
    }
    const bool refused = scalars.v.is_zero();
    state.u = select(refused, U256{}, scalars.u);
    state.v = scalars.v;
    state.point = refused ? typename G::Entry{} : key;
    if constexpr (Known::staged || Unknown::staged) state.set(G::identity());
  }

  GB_INLINE static void step(Index<5> /*multiply*/, const Item<EcVerify>& item) {
    State& state = item.state;
    auto sum =
        Unknown::staged ? state.get() : Unknown::per_item(state.point, state.v, item.scratch);
    const auto known = Known::staged ? state.get() : Known::per_item(item.table(), state.u);
    G::add(sum, known);
    state.set(sum);
  }

  GB_INLINE static void step(Index<7> /*compare*/, const Item<EcVerify>& item) {
    const bool finite = !item.state.z.value.is_zero();
    if constexpr (S::hashes_message) {
      const U256 e = S::digest(item.in.public_key, item.variable_input(0), item.variable_input(1));
      item.out.valid = finite && S::matches(e, item.in.r.decode(), item.state.x()) ? 1 : 0;
      item.out.status = Status::ok;
    } else {
      item.out = finite && S::matches(item.in.r.decode(), item.state.x()) ? 1 : 0;
    }
  }

 private:
  using Order = typename G::Order;
};

}  // namespace gapsbench
