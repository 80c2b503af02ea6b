// The adapter for MCL on Ethereum's BN254, which MCL calls BN_SNARK1.

#include "common/curve_operations.hpp"
#include "mcl/build.hpp"
#include "mcl/own_tower.hpp"

namespace gapsbench::baselines {

Registry make_registry() {
  mcl::api().select(mcl::CurveId::bn254);
  Registry registry(mcl::version(), mcl::build());
  registry.add_info("pairing_power", bn_pairing_power);
  register_curve<mcl::Library<mcl::OwnTower<32>>>(registry, "bn254.");
  return registry;
}

}  // namespace gapsbench::baselines
