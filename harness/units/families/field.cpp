#include "field/sm9.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["fq.add"] = make_executor<Chain<Sum<sm9::Fq<Chosen>>, 2>>;
  registry["fq.mul"] = make_executor<Chain<Product<sm9::Fq<Chosen>>, 2>>;
  registry["fq.sqr"] = make_executor<Chain<Product<sm9::Fq<Chosen>>, 1>>;
}
