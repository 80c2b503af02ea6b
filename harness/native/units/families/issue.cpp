#include "units/operations/chains.hpp"
#include "units/operations/issue_rates.hpp"
#include "units/unit.hpp"

#define GB_WITH_TWIN(name, ...)                   \
  describe<Chain<Streams<__VA_ARGS__>, 2>>(name), \
      describe<Chain<Streams<__VA_ARGS__>::Plain, 2>>(name "/plain")

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  using Dfma = DoubleStream<true, false>;
  using Dadd = DoubleStream<false, false>;
  using Imad = MultiplyStream<false>;
  using Iadd3 = AddStream<false>;
  static const Operation all[] = {
      GB_WITH_TWIN("issue.dfma", Dfma),
      GB_WITH_TWIN("issue.dadd", Dadd),
      GB_WITH_TWIN("issue.imad", Imad),
      GB_WITH_TWIN("issue.iadd3", Iadd3),
      GB_WITH_TWIN("issue.dfma_dependent", DoubleStream<true, true>),
      GB_WITH_TWIN("issue.dadd_dependent", DoubleStream<false, true>),
      GB_WITH_TWIN("issue.imad_dependent", MultiplyStream<true>),
      GB_WITH_TWIN("issue.iadd3_dependent", AddStream<true>),
      GB_WITH_TWIN("issue.dfma_dadd", Dfma, Dadd),
      GB_WITH_TWIN("issue.dfma_imad", Dfma, Imad),
      GB_WITH_TWIN("issue.dadd_imad", Dadd, Imad),
      GB_WITH_TWIN("issue.dfma_iadd3", Dfma, Iadd3),
      GB_WITH_TWIN("issue.dadd_iadd3", Dadd, Iadd3),
      GB_WITH_TWIN("issue.imad_iadd3", Imad, Iadd3),
  };
  operations = all;
}
