// Where a field reports its operations. Nothing listens, unless a build specializes Tally.
#pragma once

#include <cstdint>

#include "base/calls.hpp"

namespace gapsbench {

// A multiplication is a product and a reduction, and a squaring a square and a reduction.
enum class FieldEvent : std::uint8_t {
  product,
  square,
  reduction,
  extra_row,         // Eight multiplies more, in the reduction of a sum.
  sparse_reduction,  // By additions alone.
  addition,
  inversion_starts,
  inversion_ends
};

template <class Modulus, class Config>
struct OperationCounter {
  GB_INLINE static void record(FieldEvent /*event*/) {}
};

}  // namespace gapsbench
