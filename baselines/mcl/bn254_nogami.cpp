// The adapter for MCL on Nogami's BN254, the curve that MCL is tuned for.

#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "mcl/build.hpp"
#include "mcl/own_tower.hpp"

namespace gapsbench::baselines {

Registry make_registry() {
  using L = mcl::Library<mcl::OwnTower<32, over_fq4>>;
  mcl::api().select(mcl::CurveId::nogami);
  Registry registry(mcl::version(), mcl::build());
  registry.add_info(
      "note", "Nogami's BN254 is another curve than SM9's, with a 254-bit prime and a sparser t.");
  registry.add_info("note",
                    std::string("Its pairing there is the power ") + bn_pairing_power + ".");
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
