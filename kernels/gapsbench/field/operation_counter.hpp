// Defines the hook through which a field reports each of its operations. The hook does nothing,
// unless a build specializes OperationCounter to count them.
#pragma once

#include <cstdint>

#include "gapsbench/base/calls.hpp"

namespace gapsbench {

// A multiplication is reported as a product and a reduction, and a squaring as a square and a
// reduction.
enum class FieldEvent : std::uint8_t {
  product,
  square,
  reduction,
  extra_row,         // The further row of multiplies that reducing a ProductSum takes.
  sparse_reduction,  // A reduction by additions alone.
  addition,
  inversion_starts,
  inversion_ends
};

template <class Modulus, class Config>
struct OperationCounter {
  GB_INLINE static void record(FieldEvent /*event*/) {}
};

}  // namespace gapsbench
