// Offers all of SM9 over a library. What an adapter has offered before stays.
#pragma once

#include "common/encryption.hpp"
#include "common/exchange.hpp"
#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "common/signature.hpp"

namespace gapsbench::baselines {

template <class G>
void offer_fixed(Offer& offer, const char* name) {
  offer.add<MultiplyFixed<G>>(name, !std::is_same_v<typename G::Fixed, WindowTable<G>>);
}

template <class L>
void offer_sm9(Offer& offer) {
  using G1 = typename L::G1;
  using G2 = typename L::G2;
  if (!has_standard_pairing<L>()) {
    offer.say("pairing_power");
    offer.say("note",
              "Its pairing is a fixed power of the standard's. Alone it is timed as it is; a "
              "scheme undoes the power with one more multiplication in G1.");
  }
  offer.add<Pairing<L>>("pairing", true);
  offer.add<Multiply<G1>>("g1.mul", true);
  offer.add<Multiply<G2>>("g2.mul", true);
  offer.add<Multiply<typename L::Gt>>("gt.exp", true);
  offer_fixed<G1>(offer, "g1.mul_fixed");
  offer_fixed<G2>(offer, "g2.mul_fixed");
  if constexpr (L::precomputes) offer_fixed<typename L::Gt>(offer, "gt.exp_fixed");

  offer.add<KeyGeneration<L, G1>>("sm9.sign_keygen", false);
  offer.add<Sign<L>>("sm9.sign", false);
  offer.add<Verify<L>>("sm9.verify", false);
  offer.add<KeyGeneration<L, G2>>("sm9.enc_keygen", false);
  offer.add<Send<L, sm9::Encapsulation>>("sm9.encap", false);
  offer.add<Decapsulate<L>>("sm9.decap", false);
  offer.add<Send<L, sm9::Encryption>>("sm9.encrypt", false);
  offer.add<Decrypt<L>>("sm9.decrypt", false);
  offer.add<KeyGeneration<L, G2>>("sm9.exch_keygen", false);
  offer.add<ExchangeMessage<L>>("sm9.exch_message", false);
  offer.add<ExchangeKey<L>>("sm9.exch_key", false);
}

}  // namespace gapsbench::baselines
