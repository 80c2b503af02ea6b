#include "units/operations/membership.hpp"
#include "curve/p256.hpp"
#include "curve/sm2.hpp"
#include "curve/sm9_g1.hpp"
#include "curve/sm9_g2.hpp"
#include "curve/sm9_gt.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Membership<sm9::G1<Chosen>>>("g1.member"),
      describe<Membership<sm9::G2<Chosen>>>("g2.member"),
      describe<Membership<sm9::Gt<Chosen>>>("gt.member"),
      describe<Membership<sm2::Curve<Chosen>>>("sm2.member"),
      describe<Membership<p256::Curve<Chosen>>>("p256.member"),
  };
  operations = all;
}
