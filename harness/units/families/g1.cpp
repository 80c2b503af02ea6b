#include "curve/sm9_g1.hpp"
#include "units/operations/variable_mul.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["g1.mul"] = make_executor<VariableMul<sm9::G1<Chosen>>>;
}
