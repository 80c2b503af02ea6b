// Scalar multiplication, or exponentiation, from a table built beforehand.
#pragma once

#include "base/bytes.hpp"
#include "curve/fixed_base.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class G>
struct FixedMul {
  using Input = Bytes32;
  using Output = typename G::Entry::Bytes;
  using Base = Output;
  using Context = ContextOf<FixedBase<G>>;

  GB_INLINE static void fill(FixedBase<G>& table, const Base& base, int job) {
    table.fill(G::Entry::decode(base), job);
  }

  GB_INLINE static Output run(const Input& scalar, const Context& context) {
    return G::to_entry(context.table->multiply(scalar.decode())).encode();
  }
};

}  // namespace gapsbench
