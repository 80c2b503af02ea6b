#include "units/operations/symmetric/hash_drbg.hpp"
#include "units/operations/symmetric/sm3.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Sm3Hash>("sm3.hash"),
      describe<DrbgTestVector>("hash_drbg"),
  };
  operations = all;
}
