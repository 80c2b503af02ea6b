#include "curve/p256.hpp"
#include "curve/sm2.hpp"
#include "units/operations/ec/verify.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<EcVerify<Sm2Signature<sm2::Curve<Chosen>>>>("sm2.verify"),
      describe<EcVerify<Ecdsa<sm2::Curve<Chosen>>>>("ecdsa_sm2.verify"),
      describe<EcVerify<Ecdsa<p256::Curve<Chosen>>>>("ecdsa_p256.verify"),
  };
  operations = all;
}
