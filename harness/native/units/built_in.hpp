// Runs one of our own kernels behind gapsbench/whole_kernel.h. A file from `gapsbench new` calls
// it, so that the file works before its author has replaced the call.
#pragma once

#include <optional>

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/whole_kernel.h"

namespace gapsbench {

// Op is one of gapsbench/op/.
template <class Op, class Config>
class BuiltIn {
 public:
  // Returns the bytes of the tables.
  static std::size_t setup(const gapsbench_batch& batch) {
    const std::span shared(static_cast<const std::byte*>(batch.shared), batch.shared_bytes);
#ifdef __CUDACC__
    state().executor.emplace(operation, shared);
#else
    state().executor.emplace(operation, shared, 1);
    if (operation.sizes.table != 0) executor().fill_table();
#endif
    return operation.sizes.table;
  }

  static void compute(const gapsbench_batch& batch) {
    const DeviceRecords records{static_cast<std::byte*>(const_cast<void*>(batch.inputs)),
                                static_cast<std::byte*>(batch.outputs), offsets(batch),
                                batch.count};
    executor().seed(std::as_bytes(std::span(batch.nonce_key, 32)));
    executor().forget_identities();
#ifdef __CUDACC__
    executor().run_records(records, static_cast<cudaStream_t>(batch.stream), batch.links);
#else
    executor().run_records(records, batch.links);
#endif
  }

 private:
  struct State {
#ifdef __CUDACC__
    std::optional<CudaExecutor> executor;
    DeviceBuffer offsets_on_card;
#else
    std::optional<CpuExecutor> executor;
#endif
    std::vector<RecordOffsets> offsets;
    std::array<std::size_t, 3> shape{};  // The count and the sizes for which the offsets hold.
  };

  static inline const Operation operation = describe<typename Op::template Type<Config>>("");

  // The state is never destroyed, since CUDA may have shut down by then.
  static State& state() {
    static State& only = *new State;
    return only;
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): setup comes before any batch.
  static auto& executor() { return *state().executor; }

  // Our schemes take records of differing sizes, and so need their offsets.
  static const RecordOffsets* offsets(const gapsbench_batch& batch) {
    if (operation.record_sizes == nullptr) return nullptr;
    State& own = state();
    const std::array shape{batch.count, batch.input_bytes, batch.output_bytes};
    if (std::exchange(own.shape, shape) != shape) {
      own.offsets.clear();
      for (std::size_t i = 0; i <= batch.count; ++i) {
        own.offsets.push_back({static_cast<u32>(i * batch.input_bytes / record_step),
                               static_cast<u32>(i * batch.output_bytes / record_step)});
      }
#ifdef __CUDACC__
      const std::size_t bytes = std::span(own.offsets).size_bytes();
      own.offsets_on_card.reserve(bytes);
      check(cudaMemcpy(own.offsets_on_card.data(), own.offsets.data(), bytes, cudaMemcpyDefault));
#endif
    }
#ifdef __CUDACC__
    return reinterpret_cast<const RecordOffsets*>(own.offsets_on_card.data());
#else
    return own.offsets.data();
#endif
  }
};

}  // namespace gapsbench
