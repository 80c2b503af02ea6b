// The adapter for SM9 in GmSSL 3.1 or 3.2. It registers GmSSL's own schemes where they exist, and
// composes the others from GmSSL's primitives.

#include "gmssl/build.hpp"
#include "gmssl/schemes.hpp"

namespace gapsbench::baselines {
namespace gmssl {
namespace {

// GmSSL's encryption is left out, since its tag is an HMAC and the standard's is not. The second
// step of its key exchange is left out too, since it includes the first step and has no
// confirmation.
template <class L, class Api = typename L::Api>
void register_all(Registry& registry) {
  using G1 = typename L::G1;
  using G2 = typename L::G2;
  const Api& api = Api::get();
  if (api.sign_keygen) {
    registry.add<KeyGeneration<L, G2, G1, &Api::sign_keygen>>("sm9.sign_keygen", true);
  }
  if (api.enc_keygen)
    registry.add<KeyGeneration<L, G1, G2, &Api::enc_keygen>>("sm9.enc_keygen", true);
  if (api.exch_keygen) {
    registry.add<KeyGeneration<L, G1, G2, &Api::exch_keygen>>("sm9.exch_keygen", true);
  }
  if (api.sign) registry.add<Sign<L>>("sm9.sign", true);
  if (api.verify) registry.add<Verify<L>>("sm9.verify", true);
  if (api.encap) registry.add<Encapsulate<L>>("sm9.encap", true);
  if (api.decap) registry.add<Decapsulate<L>>("sm9.decap", true);
  if (api.exch_message) registry.add<ExchangeMessage<L>>("sm9.exch_message", true);
  register_sm9<L>(registry);
}

}  // namespace
}  // namespace gmssl

Registry make_registry() {
  Registry registry(gmssl::version(), gmssl::build());
  if (gmssl::has_z256()) {
    gmssl::register_all<gmssl::Library<4>>(registry);
  } else {
    gmssl::register_all<gmssl::Library<8>>(registry);
  }
  registry.add_info(
      "note",
      "Its own schemes compute g by a pairing in every call. Composed ones are given g, and "
      "have no tables but the library's.");
  return registry;
}

}  // namespace gapsbench::baselines

// Replaces GmSSL's random generator, so that its schemes draw our nonces and give our outputs.
// Version 3.2 reads the bytes as the words of a number, and 3.1 as a big-endian number.
extern "C" [[gnu::visibility("default")]] int rand_bytes(std::uint8_t* out, std::size_t size) {
  using namespace gapsbench;
  auto* nonces = baselines::gmssl::current_nonces;
  U256 nonce;
  if (size < sizeof nonce || nonces == nullptr || !nonces->next(nonce)) return -1;
  const Bytes32 big_endian = Bytes32::encode(nonce);
  const ByteSpan bytes = baselines::gmssl::has_z256() ? bytes_of(nonce) : bytes_of(big_endian);
  std::memcpy(out, bytes.data, bytes.size);
  return 1;
}
