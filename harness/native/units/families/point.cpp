#include "curve/sm9_g1.hpp"
#include "curve/sm9_g2.hpp"
#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Chain<PointLink<sm9::G1<Chosen>>, 2>>("g1.add"),
      describe<Chain<PointLink<sm9::G1<Chosen>>, 1>>("g1.dbl"),
      describe<Chain<PointLink<sm9::G2<Chosen>>, 2>>("g2.add"),
      describe<Chain<PointLink<sm9::G2<Chosen>>, 1>>("g2.dbl"),
  };
  operations = all;
}
