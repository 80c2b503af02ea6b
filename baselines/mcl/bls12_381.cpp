// The adapter for MCL on BLS12-381.

#include "common/curve_operations.hpp"
#include "mcl/build.hpp"
#include "mcl/own_tower.hpp"

namespace gapsbench::baselines {

Registry make_registry() {
  mcl::api().select(mcl::CurveId::bls12_381);
  Registry registry(mcl::version(), mcl::build());
  registry.add_info("pairing_power", bls12_pairing_power);
  register_curve<mcl::Library<mcl::OwnTower<48>>>(registry, "bls12_381.");
  return registry;
}

}  // namespace gapsbench::baselines
