#include "units/operations/pairing.hpp"
#include "units/unit.hpp"

void gapsbench_register(gapsbench::Registry& registry) {
  using namespace gapsbench;
  registry["miller"] = make_executor<Pairing<Chosen, false>>;
  registry["final_exp"] = make_executor<FinalExpAlone<Chosen>>;
  registry["pairing"] = make_executor<Pairing<Chosen, true>>;
}
