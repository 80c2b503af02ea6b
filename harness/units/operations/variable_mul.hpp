// Scalar multiplication, or exponentiation, with a different base for every item.
#pragma once

#include "curve/scalar_mul.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class G>
struct VariableMul : Primitive {
  using Output = typename G::Entry::Bytes;
  using Scratch = typename VariableBase<G>::Scratch;

  struct Input {
    Output base;
    Bytes32 scalar;
  };

  GB_INLINE static Output run(const Item<VariableMul>& item) {
    const auto base = G::Entry::decode(item.in.base);
    const U256 k = item.in.scalar.decode();
    return G::to_entry(VariableBase<G>::multiply(base, k, item.scratch)).encode();
  }
};

}  // namespace gapsbench
