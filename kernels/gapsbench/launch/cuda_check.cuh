// Turns the failures of the CUDA runtime into exceptions.
#pragma once

#include <cuda_runtime.h>

#include <exception>
#include <new>

namespace gapsbench {

struct DeviceMemoryFull : std::bad_alloc {
  const char* what() const noexcept override { return "CUDA has no room for the batch"; }
};

// Every CUDA unit includes this header, and std::runtime_error would make each parse <string>.
struct CudaError : std::exception {
  cudaError_t status;
  explicit CudaError(cudaError_t failure) : status(failure) {}
  const char* what() const noexcept override { return cudaGetErrorString(status); }
};

inline void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryFull();
  if (status != cudaSuccess) throw CudaError(status);
}

// An attribute of the card. The runtime is asked only once.
template <cudaDeviceAttr Attribute>
int device_attribute() {
  static const int known = [] {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, Attribute, 0));
    return value;
  }();
  return known;
}

}  // namespace gapsbench
