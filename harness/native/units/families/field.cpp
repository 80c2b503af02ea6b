#include "field/sm9.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Chain<Sum<sm9::Fq<Chosen>>, 2>>("fq.add"),
      describe<Chain<Product<sm9::Fq<Chosen>>, 2>>("fq.mul"),
      describe<Chain<Product<sm9::Fq<Chosen>>, 1>>("fq.sqr"),
  };
  operations = all;
}
