#include "tower/fp12.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["fq2.add"] = make_executor<Chain<Sum<sm9::Fq2<Chosen>>, 2>>;
  registry["fq2.mul"] = make_executor<Chain<Product<sm9::Fq2<Chosen>>, 2>>;
  registry["fq2.sqr"] = make_executor<Chain<Product<sm9::Fq2<Chosen>>, 1>>;
  registry["fq6.add"] = make_executor<Chain<Sum<sm9::Fq6<Chosen>>, 2>>;
  registry["fq6.mul"] = make_executor<Chain<Product<sm9::Fq6<Chosen>>, 2>>;
  registry["fq6.sqr"] = make_executor<Chain<Product<sm9::Fq6<Chosen>>, 1>>;
  registry["fq12.add"] = make_executor<Chain<Sum<sm9::Fq12<Chosen>>, 2>>;
  registry["fq12.mul"] = make_executor<Chain<Product<sm9::Fq12<Chosen>>, 2>>;
  registry["fq12.sqr"] = make_executor<Chain<Product<sm9::Fq12<Chosen>>, 1>>;
}
