#include "units/operations/sm9/send.hpp"
#include "units/unit.hpp"

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {
  using namespace gapsbench;
  static const Operation all[] = {
      describe<sm9::Send<Chosen, sm9::Encapsulation>>("sm9.encap"),
      describe<sm9::Send<Chosen, sm9::Encryption>>("sm9.encrypt"),
      describe<sm9::ExchangeMessage<Chosen>>("sm9.exch_message"),
  };
  operations = all;
}
