#include "tower/fp12.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Chain<Sum<sm9::Fq2<Chosen>>, 2>>("fq2.add"),
      describe<Chain<Product<sm9::Fq2<Chosen>>, 2>>("fq2.mul"),
      describe<Chain<Product<sm9::Fq2<Chosen>>, 1>>("fq2.sqr"),
      describe<Chain<Sum<sm9::Fq6<Chosen>>, 2>>("fq6.add"),
      describe<Chain<Product<sm9::Fq6<Chosen>>, 2>>("fq6.mul"),
      describe<Chain<Product<sm9::Fq6<Chosen>>, 1>>("fq6.sqr"),
      describe<Chain<Sum<sm9::Fq12<Chosen>>, 2>>("fq12.add"),
      describe<Chain<Product<sm9::Fq12<Chosen>>, 2>>("fq12.mul"),
      describe<Chain<Product<sm9::Fq12<Chosen>>, 1>>("fq12.sqr"),
  };
  operations = all;
}
