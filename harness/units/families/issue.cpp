#include "units/operations/chains.hpp"
#include "units/operations/issue_rates.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  using Dfma = DoubleStream<true, false>;
  using Dadd = DoubleStream<false, false>;
  using Imad = MultiplyStream<false>;
  using Iadd3 = AddStream<false>;
  static const Operation all[] = {
      describe<Chain<Streams<Dfma>, 2>>("issue.dfma"),
      describe<Chain<Streams<Dadd>, 2>>("issue.dadd"),
      describe<Chain<Streams<Imad>, 2>>("issue.imad"),
      describe<Chain<Streams<Iadd3>, 2>>("issue.iadd3"),
      describe<Chain<Streams<DoubleStream<true, true>>, 2>>("issue.dfma_dependent"),
      describe<Chain<Streams<DoubleStream<false, true>>, 2>>("issue.dadd_dependent"),
      describe<Chain<Streams<MultiplyStream<true>>, 2>>("issue.imad_dependent"),
      describe<Chain<Streams<AddStream<true>>, 2>>("issue.iadd3_dependent"),
      describe<Chain<Streams<Dfma, Dadd>, 2>>("issue.dfma_dadd"),
      describe<Chain<Streams<Dfma, Imad>, 2>>("issue.dfma_imad"),
      describe<Chain<Streams<Dadd, Imad>, 2>>("issue.dadd_imad"),
      describe<Chain<Streams<Dfma, Iadd3>, 2>>("issue.dfma_iadd3"),
      describe<Chain<Streams<Dadd, Iadd3>, 2>>("issue.dadd_iadd3"),
      describe<Chain<Streams<Imad, Iadd3>, 2>>("issue.imad_iadd3"),
  };
  operations = all;
}
