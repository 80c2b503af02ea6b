#include "units/operations/sm9/exchange.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::ExchangeKey<Chosen, false>>("sm9.exch_key"),
      describe<sm9::ExchangeKey<Chosen, true>>("sm9.exch_key/fixed_key"),
  };
  operations = all;
}
