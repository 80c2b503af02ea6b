#include "curve/sm9_g2.hpp"
#include "units/operations/fixed_mul.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["g2.mul_fixed"] = make_executor<FixedMul<sm9::G2<Chosen>>>;
}
