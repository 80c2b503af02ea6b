#include "curve/sm9_gt.hpp"
#include "units/operations/fixed_mul.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["gt.exp_fixed"] = make_executor<FixedMul<sm9::Gt<Chosen>>>;
}
