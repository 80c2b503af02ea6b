// Registers all of SM9's operations for a library. An operation that the adapter has registered
// before is not replaced.
#pragma once

#include "common/encryption.hpp"
#include "common/exchange.hpp"
#include "common/library.hpp"
#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "common/signature.hpp"

namespace gapsbench::baselines {

template <class G>
void register_fixed(Registry& registry, const char* name) {
  registry.add<MultiplyFixed<G>>(name, !std::is_same_v<typename G::Fixed, WindowTable<G>>);
}

template <class L>
void register_sm9(Registry& registry) {
  using G1 = typename L::G1;
  using G2 = typename L::G2;
  if (!has_standard_pairing<L>()) {
    registry.add_info("pairing_power", bn_pairing_power);
    registry.add_info("note",
                      "A scheme undoes the power of its pairing by a multiplication in G1.");
  }
  registry.add<Pairing<L>>("pairing", true);
  registry.add<Multiply<G1>>("g1.mul", true);
  registry.add<Multiply<G2>>("g2.mul", true);
  registry.add<Multiply<typename L::Gt>>("gt.exp", true);
  register_fixed<G1>(registry, "g1.mul_fixed");
  register_fixed<G2>(registry, "g2.mul_fixed");
  if constexpr (L::precomputes) register_fixed<typename L::Gt>(registry, "gt.exp_fixed");

  registry.add<KeyGeneration<L, G1>>("sm9.sign_keygen", false);
  registry.add<Sign<L>>("sm9.sign", false);
  registry.add<Verify<L>>("sm9.verify", false);
  registry.add<KeyGeneration<L, G2>>("sm9.enc_keygen", false);
  registry.add<Send<L, sm9::Encapsulation>>("sm9.encap", false);
  registry.add<Decapsulate<L>>("sm9.decap", false);
  registry.add<Send<L, sm9::Encryption>>("sm9.encrypt", false);
  registry.add<Decrypt<L>>("sm9.decrypt", false);
  registry.add<KeyGeneration<L, G2>>("sm9.exch_keygen", false);
  registry.add<ExchangeMessage<L>>("sm9.exch_message", false);
  registry.add<ExchangeKey<L>>("sm9.exch_key", false);
}

}  // namespace gapsbench::baselines
