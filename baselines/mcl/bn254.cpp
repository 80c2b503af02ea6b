// MCL on BN254, the curve that it is tuned for. It is not SM9's, so its operations have own names.

#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "mcl/groups.hpp"

namespace gapsbench::baselines {
namespace mcl {
namespace {

// The bytes are in MCL's own tower.
struct OwnTower {
  static void read_coordinate(Numbers<6>& p, int which, const Fq2Bytes& in) {
    read(p.at(2 * which), in.c0);
    read(p.at(2 * which + 1), in.c1);
  }

  static Fq2Bytes coordinate(const Numbers<6>& p, int which) {
    return {written(p.at(2 * which + 1)), written(p.at(2 * which))};
  }

  static void read_coefficient(Numbers<12>& f, int k, const Fq2Bytes& in) {
    read(f.at(place_of(k)), in.c0);
    read(f.at(place_of(k) + 1), in.c1);
  }

  static Fq2Bytes coefficient(const Numbers<12>& f, int k) {
    return {written(f.at(place_of(k) + 1)), written(f.at(place_of(k)))};
  }
};

}  // namespace
}  // namespace mcl

Offer make_offer() {
  using L = mcl::Library<mcl::OwnTower>;
  mcl::api();
  Offer offer(mcl::version());
  offer.say("note", "BN254 is another curve than SM9's, with a 254-bit prime and a sparser t.");
  offer.add<Pairing<L>>("bn254.pairing", true);
  offer.add<Multiply<L::G1>>("bn254.g1.mul", true);
  offer.add<Multiply<L::G2>>("bn254.g2.mul", true);
  offer.add<Multiply<L::Gt>>("bn254.gt.exp", true);
  offer.add<MultiplyFixed<L::G1>>("bn254.g1.mul_fixed", false);
  offer.add<MultiplyFixed<L::G2>>("bn254.g2.mul_fixed", false);
  offer.add<MultiplyFixed<L::Gt>>("bn254.gt.exp_fixed", false);
  return offer;
}

}  // namespace gapsbench::baselines
