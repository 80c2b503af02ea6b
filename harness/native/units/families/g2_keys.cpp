#include "curve/sm9_g2.hpp"
#include "units/operations/sm9/keys.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Setup<sm9::G2<Chosen>>>("sm9.sign_setup"),
      describe<sm9::KeyGeneration<sm9::G2<Chosen>>>("sm9.enc_keygen"),
      describe<sm9::KeyGeneration<sm9::G2<Chosen>>>("sm9.exch_keygen"),
  };
  operations = all;
}
