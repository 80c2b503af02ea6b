#include "curve/sm9_gt.hpp"
#include "units/operations/variable_mul.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["gt.exp"] = make_executor<VariableMul<sm9::Gt<Chosen>>>;
}
