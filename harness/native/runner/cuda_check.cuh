// The CUDA runtime's failures as exceptions.
#pragma once

#include <cuda_runtime.h>

#include <new>
#include <stdexcept>

namespace gapsbench {

struct DeviceMemoryFull : std::bad_alloc {
  const char* what() const noexcept override { return "CUDA has no room for the batch"; }
};

inline void check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryFull();
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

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
