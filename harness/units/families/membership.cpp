#include "units/operations/membership.hpp"
#include "curve/sm9_g1.hpp"
#include "curve/sm9_g2.hpp"
#include "curve/sm9_gt.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["g1.member"] = make_executor<Membership<sm9::G1<Chosen>>>;
  registry["g2.member"] = make_executor<Membership<sm9::G2<Chosen>>>;
  registry["gt.member"] = make_executor<Membership<sm9::Gt<Chosen>>>;
}
