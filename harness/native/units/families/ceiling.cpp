#include "units/operations/ceiling.hpp"

#include "units/operations/chains.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<Chain<MultiplyAdds, 1>>("ceiling"),
      describe<Chain<MultiplyAdds::Plain, 1>>("ceiling/plain"),
      as_copies(describe<Copy>("copy")),
  };
  operations = all;
}
