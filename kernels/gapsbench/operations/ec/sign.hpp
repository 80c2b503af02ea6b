// Defines signing by ECDSA or SM2 as stages, with a private key in each item. S is one of the
// classes of schemes/signatures.hpp.
#pragma once

#include "gapsbench/operations/ec/point_stages.hpp"
#include "gapsbench/operations/ec/records.hpp"
#include "gapsbench/operations/nonce_key.hpp"
#include "gapsbench/random/drbg_nonces.hpp"
#include "gapsbench/schemes/signatures.hpp"

namespace gapsbench {

template <class S>
struct EcSign : Scheme {
  using G = typename S::Group;
  using Config = typename G::Config;
  using Term = KnownTerm<G>;
  using Table = typename Term::Table;
  using Records = ec::Records<typename G::Entry::Bytes>;
  using Input = std::conditional_t<S::hashes_message, typename Records::SignMessage,
                                   typename Records::SignDigest>;
  using Output = typename Records::SignResult;

  struct State : PointSum<G> {
    Invertible<typename G::Scalar> divisor;
    U256 u;  // The nonce. Zero if there is none, or if it has been used.
  };

  // ECDSA's divisor is the nonce, so it can be inverted before the request arrives. SM2's divisor
  // comes from the request's key.
  using Stages = std::tuple<PerItemStage, typename Term::template Stage<State>,
                            When<!Term::batched, Inversion<State, &State::z>>,
                            When<S::hashes_message, PerItemStage>,
                            Inversion<State, &State::divisor>, PerItemStage>;
  static constexpr int steps = std::tuple_size_v<Stages>;
  static constexpr int steps_ahead = S::hashes_message ? 3 : 5;

  GB_INLINE static void fill(Table& table, const None& /*base*/, int job) {
    table.fill(G::generator(), job);
  }

  GB_INLINE static void step(Index<0> /*commit*/, const Item<EcSign>& item) {
    U256 k;
    if (!nonces_of(item).next(k)) k = {};
    item.state.u = k;
    if constexpr (!S::hashes_message) item.state.divisor.value = S::divisor({}, k);
    item.state.set(Term::per_item(item.table(), k));
  }

  GB_INLINE static void step(Index<3> /*divisor*/, const Item<EcSign>& item) {
    item.state.divisor.value = S::divisor(item.in.key.decode(), {});
  }

  GB_INLINE static void step(Index<5> /*respond*/, const Item<EcSign>& item) {
    State& state = item.state;
    const U256 d = item.in.key.decode();
    const U256 e = digest_of(item);
    const U256 k = state.u;
    state.u = {};
    // A nonce that the request brings takes precedence over one that was prepared ahead.
    const bool nonce_is_given = item.launch.part == Part::rest && given_nonce(item).size != 0;
    if (!declassified(k.is_zero()) && !nonce_is_given &&
        write(S::sign(d, e, k, state.x(), state.divisor.value), item.out)) {
      return;
    }
    sign_without_stages(nonces_of(item), item.table(), d, e, item.out);
  }

 private:
  GB_POLICY(NonceSourcePolicy, typename Config::nonce_source, typename G::Order);
  using Stream = typename Config::nonce_source::template Stream<typename G::Order>;

  GB_INLINE static ByteSpan given_nonce(const Item<EcSign>& item) {
    return item.variable_input(S::hashes_message ? 2 : 0);
  }

  GB_INLINE static Stream nonces_of(const Item<EcSign>& item) {
    return {nonce_key_of(item.launch), item.index, given_nonce(item)};
  }

  GB_INLINE static U256 digest_of(const Item<EcSign>& item) {
    if constexpr (S::hashes_message) {
      return S::digest(item.in.public_key, item.variable_input(0), item.variable_input(1));
    } else {
      return item.in.digest.decode();
    }
  }

  GB_INLINE static bool write(const Signature& signature, Output& out) {
    if (declassified(either(signature.r.is_zero(), signature.s.is_zero()))) return false;
    out.r = Bytes32::encode(signature.r);
    out.s = Bytes32::encode(signature.s);
    out.status = Status::ok;
    return true;
  }

  // Runs the standards' signing loop on one thread, for the rare item that the stages could not
  // sign.
  GB_INLINE static void sign_without_stages(Stream nonces, const Table& table, const U256& d,
                                            const U256& e, Output& out) {
    out.status = Status::bad_nonce;
    for (U256 k; nonces.next(k);) {
      const U256 x = G::to_entry(table.multiply(k)).x.to_integer();
      if (write(S::sign(d, e, k, x, S::divisor(d, k).inverse()), out)) return;
    }
  }
};

}  // namespace gapsbench
