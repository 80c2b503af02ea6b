// Defines Kernel, which runs batches of one of the operations in gapsbench/op/. A file that nvcc
// compiles gets the GPU, and any other file the CPU. docs/guides/library.md shows how to use it.
#pragma once

#include <bit>
#include <string_view>

#include "gapsbench/batch/batch_kernel.hpp"
#include "gapsbench/batch/value_types.hpp"
#include "gapsbench/launch/describe.hpp"
#ifdef __CUDACC__
#include "gapsbench/batch/cuda_device.hpp"
#else
#include "gapsbench/batch/cpu_device.hpp"
#endif

namespace gapsbench {

// A wrong shape or size throws std::invalid_argument, and a bad shared value BadSharedValue. A lack
// of memory throws std::bad_alloc, and a failure of CUDA throws CudaError.
template <class Op, class Config = typename Op::template DefaultConfig<this_backend>>
class Kernel {
 public:
  using Shared = typename Op::Shared;
  using Inputs = typename Op::Inputs;
  using Outputs = typename Op::Outputs;

  // Checks the shared values, and fills their tables. On a GPU, the kernel stays with the card that
  // is current now. On a CPU, it has `threads` threads, or else one for each core.
  explicit Kernel(const Shared& shared = {}, unsigned threads = 0)
      : kernel_(describe<typename Op::template Type<Config>>(schema.name), schema, threads) {
    set_shared(shared);
  }

  // Changes the shared values, and keeps the kernel's memory and threads.
  void set_shared(const Shared& shared) { kernel_.set_shared(as_array<Column>(shared)); }

  // Computes a batch, and returns each item's status. On a GPU, the work follows all that is queued
  // on the cudaStream_t `stream`. The call returns when the outputs are written.
  std::vector<ItemStatus> run(const Inputs& inputs, const Outputs& outputs,
                              void* stream = nullptr) {
    const auto columns = as_array<Column>(inputs);
    std::vector<ItemStatus> statuses(kernel_.count_items(columns));
    kernel_.run(columns, as_array<OutputColumn>(outputs), statuses, stream);
    return statuses;
  }

  // For an operation with a byte string among its outputs: the offsets that give each item just the
  // room that it may need. The last offset is the size of the whole column.
  std::vector<std::size_t> output_offsets(const Inputs& inputs) {
    return kernel_.output_offsets(as_array<Column>(inputs));
  }

  // A sentence that says which field is bad and why.
  static std::string explain(const ItemStatus& status) { return schema.explain(status); }

  // The name of the field that is bad. It is empty if no single field is.
  static std::string_view field_of(const ItemStatus& status) {
    const batch::Field* field = schema.field_of(status);
    return field == nullptr ? "" : field->name;
  }

 private:
  static constexpr batch::Schema schema = Op::template schema<Config::backend>();

  // The members of Shared, Inputs and Outputs are columns, in the order of the schema.
  template <class Element, class Columns>
  static auto as_array(const Columns& columns) {
    if constexpr (std::is_empty_v<Columns>) {
      return std::array<Element, 0>{};
    } else {
      return std::bit_cast<std::array<Element, sizeof(Columns) / sizeof(Element)>>(columns);
    }
  }

  batch::BatchKernel<Config::backend> kernel_;
};

}  // namespace gapsbench
