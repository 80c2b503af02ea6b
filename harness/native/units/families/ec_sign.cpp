#include "curve/p256.hpp"
#include "curve/sm2.hpp"
#include "units/operations/ec/sign.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  using Sm2 = EcSign<Sm2Signature<sm2::Curve<Chosen>>>;
  using EcdsaSm2 = EcSign<Ecdsa<sm2::Curve<Chosen>>>;
  using EcdsaP256 = EcSign<Ecdsa<p256::Curve<Chosen>>>;
  static const Operation all[] = {
      describe<Sm2>("sm2.sign"),
      describe<EcdsaSm2>("ecdsa_sm2.sign"),
      describe<EcdsaP256>("ecdsa_p256.sign"),
      with_prepared_nonces(describe<Sm2>("sm2.sign/prepared_nonces")),
      with_prepared_nonces(describe<EcdsaSm2>("ecdsa_sm2.sign/prepared_nonces")),
      with_prepared_nonces(describe<EcdsaP256>("ecdsa_p256.sign/prepared_nonces")),
  };
  operations = all;
}

const char* gapsbench_about() {
  using namespace gapsbench;
  return Chosen::nonce_source == NonceSource::chacha20 ? "" : "own_nonces\n";
}
