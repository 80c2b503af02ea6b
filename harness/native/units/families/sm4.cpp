#include "units/operations/symmetric/sm4.hpp"

#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  using namespace sm4;
  static const Operation all[] = {
      describe<OneKey<Mode::encrypt>>("sm4.ecb"),
      describe<OneKey<Mode::decrypt>>("sm4.ecb_decrypt"),
      describe<OneKey<Mode::counter>>("sm4.ctr"),
      describe<KeyPerBlock<Mode::encrypt>>("sm4.ecb/key_per_block"),
      describe<KeyPerBlock<Mode::decrypt>>("sm4.ecb_decrypt/key_per_block"),
  };
  operations = all;
}
