// Lets the items of a pack share one inversion, by Montgomery's trick.
#pragma once

#include "gapsbench/base/pack_scheduler.hpp"

namespace gapsbench {

// Inverts up to pack_lanes values in place. The inverse of zero is zero.
template <class F>
void invert_together(F* values, int count) {
  F prefix[pack_lanes];
  F product = F::one();
  for (int i = 0; i < count; ++i) {
    prefix[i] = product;
    if (!values[i].is_zero()) product = F::multiply_cold(product, values[i]);
  }
  F inverse = product.inverse();
  for (int i = count - 1; i >= 0; --i) {
    if (values[i].is_zero()) continue;
    const F own = F::multiply_cold(inverse, prefix[i]);
    inverse = F::multiply_cold(inverse, values[i]);
    values[i] = own;
  }
}

// Inverts x together with other items' values, and returns whether there were any.
template <class F>
bool inverted_in_pack(F& x) {
  struct Call : PackCall {
    F* value;
  };
  const auto invert_all = [](const PerItem<PackCall*>& calls, int count) {
    PerItem<F> values = calls.map([](PackCall* c) { return *static_cast<Call*>(c)->value; });
    invert_together(values.of, count);
    for (int i = 0; i < count; ++i) *static_cast<Call*>(calls.of[i])->value = values.of[i];
  };
  Call call{{invert_all, nullptr, PackCost::inversion, 2}, &x};
  return PackScheduler::join(call);
}

}  // namespace gapsbench
