// The CUDA runtime with exceptions and owners.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <new>
#include <stdexcept>
#include <string>

namespace gapsbench {

struct DeviceMemoryFull : std::bad_alloc {
  const char* what() const noexcept override { return "the device's memory is full"; }
};

inline void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryFull();
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

struct DeviceFree {
  void operator()(void* pointer) const { cudaFree(pointer); }
};

template <class T>
using DevicePointer = std::unique_ptr<T, DeviceFree>;

template <class T>
DevicePointer<T> device_array(std::size_t count) {
  void* pointer = nullptr;
  check(cudaMalloc(&pointer, count * sizeof(T)));
  return DevicePointer<T>(static_cast<T*>(pointer));
}

inline std::size_t device_bytes_in_use() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return total - free;
}

class EventTimer {
 public:
  // The device's seconds for what `launch` puts on the default stream.
  template <class Launch>
  double seconds(const Launch& launch) {
    check(cudaEventRecord(start_.get()));
    launch();
    check(cudaEventRecord(stop_.get()));
    check(cudaEventSynchronize(stop_.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return milliseconds / 1e3;
  }

 private:
  using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

  static Event create() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return {event, &cudaEventDestroy};
  }

  Event start_ = create();
  Event stop_ = create();
};

}  // namespace gapsbench
