#include "curve/sm9_g1.hpp"
#include "units/operations/sm9/keys.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Setup<sm9::G1<Chosen>>>("sm9.enc_setup"),
      describe<sm9::KeyGeneration<sm9::G1<Chosen>>>("sm9.sign_keygen"),
  };
  operations = all;
}
