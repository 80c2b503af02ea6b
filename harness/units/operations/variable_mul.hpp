// Scalar multiplication, or exponentiation, with a different base for every item.
#pragma once

#include "base/bytes.hpp"
#include "curve/scalar_mul.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class G>
struct VariableMul {
  using Output = typename G::Entry::Bytes;
  using Context = ContextOf<None, typename VariableBase<G>::Scratch>;

  struct Input {
    Output base;
    Bytes32 scalar;
  };

  GB_INLINE static Output run(const Input& in, const Context& context) {
    const auto base = G::Entry::decode(in.base);
    return G::to_entry(VariableBase<G>::multiply(base, in.scalar.decode(), *context.scratch))
        .encode();
  }
};

}  // namespace gapsbench
