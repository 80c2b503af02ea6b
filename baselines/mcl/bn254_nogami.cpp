// The adapter for MCL on Nogami's BN254, the curve that MCL is tuned for.

#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "mcl/build.hpp"
#include "mcl/groups.hpp"

namespace gapsbench::baselines {
namespace mcl {
namespace {

// For BN254, our records hold coefficients in MCL's own tower, so nothing needs converting.
struct OwnTower {
  static void read_coordinate(Numbers<6>& p, int which, const Fq2Bytes& in) {
    read(p.at(2 * which), in.c0);
    read(p.at(2 * which + 1), in.c1);
  }

  static Fq2Bytes coordinate(const Numbers<6>& p, int which) {
    return {to_bytes(p.at(2 * which + 1)), to_bytes(p.at(2 * which))};
  }

  static void read_coefficient(Numbers<12>& f, int k, const Fq2Bytes& in) {
    read(f.at(place_of(k)), in.c0);
    read(f.at(place_of(k) + 1), in.c1);
  }

  static Fq2Bytes coefficient(const Numbers<12>& f, int k) {
    return {to_bytes(f.at(place_of(k) + 1)), to_bytes(f.at(place_of(k)))};
  }
};

}  // namespace
}  // namespace mcl

Registry make_registry() {
  using L = mcl::Library<mcl::OwnTower>;
  mcl::api();
  Registry registry(mcl::version(), mcl::build());
  registry.add_info(
      "note", "Nogami's BN254 is another curve than SM9's, with a 254-bit prime and a sparser t.");
  registry.add<Pairing<L>>("bn254_nogami.pairing", true);
  registry.add<Multiply<L::G1>>("bn254_nogami.g1.mul", true);
  registry.add<Multiply<L::G2>>("bn254_nogami.g2.mul", true);
  registry.add<Multiply<L::Gt>>("bn254_nogami.gt.exp", true);
  registry.add<MultiplyFixed<L::G1>>("bn254_nogami.g1.mul_fixed", false);
  registry.add<MultiplyFixed<L::G2>>("bn254_nogami.g2.mul_fixed", false);
  registry.add<MultiplyFixed<L::Gt>>("bn254_nogami.gt.exp_fixed", false);
  return registry;
}

}  // namespace gapsbench::baselines
