#include "curve/sm9_g1.hpp"
#include "curve/sm9_g2.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["g1.add"] = make_executor<Chain<PointLink<sm9::G1<Chosen>>, 2>>;
  registry["g1.dbl"] = make_executor<Chain<PointLink<sm9::G1<Chosen>>, 1>>;
  registry["g2.add"] = make_executor<Chain<PointLink<sm9::G2<Chosen>>, 2>>;
  registry["g2.dbl"] = make_executor<Chain<PointLink<sm9::G2<Chosen>>, 1>>;
}
