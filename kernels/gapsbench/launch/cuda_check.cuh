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
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears the error, which the check of a later launch would report again.
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryFull();
  throw CudaError(status);
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

// An attribute of the calling thread's current card.
template <cudaDeviceAttr Attribute>
int device_attribute() {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, Attribute, current_device()));
  return value;
}

}  // namespace gapsbench
