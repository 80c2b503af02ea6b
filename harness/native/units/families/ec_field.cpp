#include "field/p256.hpp"
#include "field/sm2.hpp"
#include "units/operations/ec/field.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<FieldProduct<Fp<sm2::Q, Chosen>>>("sm2.fq_mul"),
      describe<FieldProduct<Fp<p256::Q, Chosen>>>("p256.fq_mul"),
  };
  operations = all;
}
