// Runs a bulk operation on a thread of the host.
#pragma once

#include "gapsbench/launch/bulk.hpp"

namespace gapsbench {

template <class Op>
void run_bulk(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  if constexpr (requires { Op::run_all(launch); }) {
    Op::run_all(launch);
  } else {
    run_interleaved<Op>(launch, constants_of<Op>(launch), Op::LookupTables::load(), 0, 1, Op::ways);
  }
}

template <class Op>
void add_bulk(Operation& operation) {
  operation.kernels[operation.kernel_count++].launch = run_bulk<Op>;
}

}  // namespace gapsbench
