// Gives a BatchKernel a GPU, with the interface that cpu_device.hpp explains. All work is queued on
// the caller's stream. Memory of the card itself is used in place, and any other is copied.
#pragma once

#include <optional>

#include "gapsbench/batch/schema.hpp"
#include "gapsbench/executors/cuda_executor.hpp"

namespace gapsbench {
namespace batch {

inline constexpr unsigned job_block = 128;

template <class Job>
__global__ void __launch_bounds__(job_block) run_job(const __grid_constant__ Job job, u32 count) {
  const u32 item = blockIdx.x * job_block + threadIdx.x;
  if (item < count) job(item);
}

template <class Job>
void queue_job(u32 count, const Job& job, cudaStream_t stream) {
  const cudaLaunchConfig_t config{
      (count + job_block - 1) / job_block, job_block, 0, stream, nullptr, 0};
  check(cudaLaunchKernelEx(&config, run_job<Job>, job, count));
}

template <class Type>
struct TypedCheckJob : CheckJob {
  GB_INLINE void operator()(std::size_t item) const {
    report(item, Type::template check<Backend::cuda>(value(item), given));
  }
};

template <>
class Device<Backend::cuda> {
 public:
  static constexpr std::size_t items_per_piece = std::size_t{1} << 19;

  // The device stays with the card that is current now.
  Device(const Operation& operation, unsigned /*threads*/)
      : operation_(operation), card_(current_device()) {}

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  ~Device() {
    if (cudaGetDevice(&callers_card_) != cudaSuccess) return;
    cudaSetDevice(card_);
    buffers_.clear();
    executor_.reset();
    restore_callers_card();
  }

  void enter(void* stream) {
    stream_ = static_cast<cudaStream_t>(stream);
    callers_card_ = current_device();
    check(cudaSetDevice(card_));
  }

  void leave() noexcept {
    if (used_ != 0) {  // A piece has failed. Freeing its buffers also wipes them.
      cudaStreamSynchronize(stream_);
      buffers_.clear();
      executor().release_batch();
      downloads_.clear();
      used_ = 0;
    }
    restore_callers_card();
  }

  void set_base(std::span<const std::byte> base) {
    if (!executor_) {
      executor_.emplace(operation_, base);  // This also fills the table.
      return;
    }
    executor_->set_base(base);
    if (operation_.sizes.table != 0) executor_->fill_table();
  }

  static bool is_on_host(const void* pointer) { return card_of(pointer) < 0; }

  void read(void* to, const void* from, std::size_t bytes) const {
    if (is_on_host(from)) {
      check(cudaStreamSynchronize(stream_));  // Earlier work on the stream may write pinned memory.
      std::memcpy(to, from, bytes);
    } else {
      copy(to, from, bytes);
      check(cudaStreamSynchronize(stream_));
    }
  }

  std::byte* allocate(std::size_t bytes) {
    if (used_ == buffers_.size()) buffers_.emplace_back();
    DeviceBuffer& buffer = buffers_[used_++];
    buffer.reserve(bytes, operation_.wipes);
    return buffer.data();
  }

  template <class T>
  T* input(T* data, std::size_t bytes) {
    if (bytes == 0 || card_of(data) == card_) return data;
    std::byte* mirror = allocate(bytes);
    copy(mirror, data, bytes);
    return reinterpret_cast<T*>(mirror);
  }

  template <class T>
  T* output(T* data, std::size_t bytes) {
    if (bytes == 0 || card_of(data) == card_) return data;
    std::byte* mirror = allocate(bytes);
    downloads_.push_back({data, mirror, bytes});
    return reinterpret_cast<T*>(mirror);
  }

  template <class Job>
  void for_each(std::size_t count, const Job& job) {
    queue_job(count, job, stream_);
  }

  template <class Type>
  static void queue_check(const CheckJob& job, void* stream) {
    queue_job(job.records.count, TypedCheckJob<Type>{job}, static_cast<cudaStream_t>(stream));
  }

  void check_all(const Field& field, const CheckJob& job) { field.check_on_gpu(job, stream_); }

  void compute(const DeviceRecords& records) { executor().run_records(records, stream_); }

  void finish_piece() {
    for (const auto& [to, from, bytes] : downloads_) copy(to, from, bytes);
    downloads_.clear();
    if (operation_.wipes) {
      for (std::size_t i = 0; i < used_; ++i) buffers_[i].wipe(stream_);
    }
    check(cudaStreamSynchronize(stream_));
    used_ = 0;
  }

 private:
  struct Download {
    void* to;
    const void* from;
    std::size_t bytes;
  };

  // The card in whose memory the pointer lies, or -1 if the host can read it.
  static int card_of(const void* pointer) {
    if (pointer == nullptr) return -1;
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type == cudaMemoryTypeDevice ? attributes.device : -1;
  }

  void copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  void restore_callers_card() const {
    if (callers_card_ != card_) cudaSetDevice(callers_card_);
  }

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a BatchKernel sets the base first.
  CudaExecutor& executor() { return *executor_; }

  const Operation& operation_;
  int card_, callers_card_ = 0;
  cudaStream_t stream_ = nullptr;
  std::optional<CudaExecutor> executor_;
  std::vector<DeviceBuffer> buffers_;
  std::size_t used_ = 0;  // How many of the buffers the present piece has.
  std::vector<Download> downloads_;
};

struct EmptyJob {
  GB_INLINE void operator()(std::size_t /*item*/) const {}
};

}  // namespace batch

// Whether there is a driver and a card, and this program has code that the current card can run.
inline bool gpu_is_usable() {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, batch::run_job<batch::EmptyJob>);
  if (status != cudaSuccess) cudaGetLastError();
  return status == cudaSuccess;
}

}  // namespace gapsbench
