// Provides describe(), which turns an operation's type into the Operation that an executor
// runs, for whichever back end it is compiled for.
#pragma once

#ifdef __CUDACC__
#include "gapsbench/launch/cuda_bulk.cuh"
#include "gapsbench/launch/cuda_kernels.cuh"
#else
#include "gapsbench/launch/cpu_bulk.hpp"
#include "gapsbench/launch/cpu_kernels.hpp"
#endif

namespace gapsbench {

// The bytes that an executor must allocate for a T. A struct with nothing but empty members gets
// none.
template <class T>
inline constexpr std::size_t bytes_for = sizeof(T) < record_step ? 0 : sizeof(T);

template <class Op>
Operation describe(const char* name) {
  Operation operation{};
  operation.name = name;
  if constexpr (requires { typename Op::Config; }) {  // An outside library's operation has none.
    static_assert(Op::Config::backend == this_backend,
                  "nvcc compiles for the GPU, and any other compiler for the CPU");
    operation.wipes = Op::Config::wipe == Wipe::on;
  }
  operation.sizes.input = sizeof(typename Op::Input);
  operation.sizes.output = sizeof(typename Op::Output);
  operation.sizes.base = bytes_for<typename Op::Base>;
  operation.sizes.table = bytes_for<typename Op::Table>;
  operation.sizes.cache = bytes_for<typename Op::Cache>;
  operation.sizes.scratch = bytes_for<typename Op::Scratch>;
  if constexpr (is_scheme<Op>) {
    operation.record_sizes = record_sizes_of<Op>;
    operation.variable_output_bytes = [](const std::byte* input) -> u32 {
      return Op::variable_output_bytes(*reinterpret_cast<const typename Op::Input*>(input));
    };
  }
  if constexpr (bytes_for<typename Op::Table> != 0) operation.fill_table = fill_table<Op>;
  if constexpr (requires { typename Op::Stages; }) {
    add_stages<Op>(operation);  // From stage_backend.hpp, which a staged operation includes.
    operation.works_ahead = Op::steps_ahead > 0;
  } else if constexpr (std::is_base_of_v<Bulk, Op>) {
    add_bulk<Op>(operation);
  } else {
    add_kernels<Op>(operation);
  }
  return operation;
}

}  // namespace gapsbench
