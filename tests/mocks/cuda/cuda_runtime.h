// A mock of the CUDA runtime, on which the GPU's executor runs on the host. All work is done at
// once. An allocation gets a freed block of its size with the old content, as it may on a card.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <list>
#include <string>
#include <thread>
#include <vector>

// NOLINTBEGIN: this follows the C interface of NVIDIA, under the name of its header.

namespace mock_cuda {

using Clock = std::chrono::steady_clock;

struct Block {
  std::vector<std::byte> bytes;
  bool in_use;
};

inline constexpr int multiprocessors = 2;
inline std::list<Block> blocks;
// The time of a memset, which passes in the next synchronization.
inline std::chrono::milliseconds memset_time{0};
inline std::chrono::milliseconds pending{0};
inline bool has_watchdog = false;
// What the card reports as free. As under WSL2, an allocation beyond that succeeds all the same.
inline std::size_t free_bytes = SIZE_MAX;
inline int memory_queries = 0;
inline bool profiling = false;
inline std::vector<std::string> profiled;  // The launches that a profiler would have seen.

inline void launch(const std::string& name) {
  if (profiling) profiled.push_back(name);
}

inline std::size_t size_of(const void* pointer) {
  for (const Block& block : blocks) {
    if (block.bytes.data() == pointer) return block.bytes.size();
  }
  return 0;
}

// How many bytes have this value, in all memory that was ever allocated.
inline std::ptrdiff_t count(std::byte value) {
  std::ptrdiff_t found = 0;
  for (const Block& block : blocks) found += std::ranges::count(block.bytes, value);
  return found;
}

inline void finish_pending() {
  std::this_thread::sleep_for(pending);
  pending = {};
}

}  // namespace mock_cuda

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorLaunchTimeout };
enum cudaDeviceAttr {
  cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxPersistingL2CacheSize,
  cudaDevAttrKernelExecTimeout
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeDevice };
enum { cudaStreamDefault, cudaStreamNonBlocking, cudaLimitPersistingL2CacheSize };

struct CUstream_st {};
using CUevent_st = mock_cuda::Clock::time_point;
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
};

struct cudaFuncAttributes {};

struct cudaLaunchConfig_t {
  std::size_t blocks, threads, shared_bytes;
  cudaStream_t stream;
  void* attributes;
  unsigned attribute_count;
};

#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)
inline struct {
  unsigned x;
} blockIdx, threadIdx;

template <class Kernel, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, Kernel kernel,
                               const Arguments&... arguments) {
  for (blockIdx.x = 0; blockIdx.x < config->blocks; ++blockIdx.x) {
    for (threadIdx.x = 0; threadIdx.x < config->threads; ++threadIdx.x) kernel(arguments...);
  }
  return cudaSuccess;
}

inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* found, const void* pointer) {
  *found = {cudaMemoryTypeUnregistered, 0};
  for (const auto& [bytes, in_use] : mock_cuda::blocks) {
    const auto offset = std::uintptr_t(pointer) - std::uintptr_t(bytes.data());
    if (offset < bytes.size()) found->type = cudaMemoryTypeDevice;
  }
  return cudaSuccess;
}

inline cudaError_t cudaMalloc(void** pointer, std::size_t size) {
  for (auto& [bytes, in_use] : mock_cuda::blocks) {
    if (in_use || bytes.size() != size) continue;
    in_use = true;
    *pointer = bytes.data();
    return cudaSuccess;
  }
  mock_cuda::blocks.push_back({std::vector<std::byte>(size), true});
  *pointer = mock_cuda::blocks.back().bytes.data();
  return cudaSuccess;
}

inline cudaError_t cudaFree(void* pointer) {
  for (auto& [bytes, in_use] : mock_cuda::blocks) in_use = in_use && bytes.data() != pointer;
  return cudaSuccess;
}

inline cudaError_t cudaMemset(void* to, int value, std::size_t size) {
  std::memset(to, value, size);
  mock_cuda::pending += mock_cuda::memset_time;
  return cudaSuccess;
}

inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind) {
  std::memcpy(to, from, size);
  return cudaSuccess;
}

inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size,
                                   cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy(to, from, size, kind);
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMultiProcessorCount ? mock_cuda::multiprocessors : 0;
  if (attribute == cudaDevAttrKernelExecTimeout) *value = mock_cuda::has_watchdog;
  return cudaSuccess;
}

inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = mock_cuda::free_bytes;
  ++mock_cuda::memory_queries;
  return cudaSuccess;
}

inline cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  *milliseconds = std::chrono::duration<float, std::milli>(*stop - *start).count();
  return cudaSuccess;
}

// clang-format off
inline cudaError_t cudaMallocHost(void** pointer, std::size_t size) { return cudaMalloc(pointer, size); }
inline cudaError_t cudaMemsetAsync(void* to, int value, std::size_t size, cudaStream_t) { return cudaMemset(to, value, size); }
inline cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }
inline cudaError_t cudaDeviceSynchronize() { mock_cuda::finish_pending(); return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaDeviceSynchronize(); }
inline cudaError_t cudaEventCreate(cudaEvent_t* event) { *event = new CUevent_st; return cudaSuccess; }
inline cudaError_t cudaEventDestroy(cudaEvent_t event) { delete event; return cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) { *event = mock_cuda::Clock::now(); return cudaSuccess; }
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t) { return ""; }

// The remaining functions do nothing, and succeed.
inline constexpr auto succeed = [](auto...) { return cudaSuccess; };
inline constexpr auto cudaEventSynchronize = succeed, cudaStreamWaitEvent = succeed,
    cudaGetDevice = succeed, cudaSetDevice = succeed, cudaGetLastError = succeed,
    cudaFuncGetAttributes = succeed, cudaStreamCreateWithFlags = succeed,
    cudaDeviceGetLimit = succeed, cudaDeviceSetLimit = succeed, cudaCtxResetPersistingL2Cache = succeed;
// clang-format on
// NOLINTEND
