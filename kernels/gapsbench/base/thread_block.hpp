// Gives host and device one interface to a CUDA thread block and its grid-stride loop over a batch.
// A CPU emulates a single block, by running the block's threads one after another.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

template <int Width>
struct ThreadBlock {
  static constexpr int width = Width;
  // How many of the block's threads the calling thread runs.
  static constexpr int local_threads = on_device ? 1 : Width;

  // A thread's items are first_item(thread), first_item(thread) + stride(), and so on. sync() is
  // the block's barrier, and shared() returns an array in its shared memory. for_each_thread(body)
  // calls body(thread) for each thread that the caller runs.
#ifdef __CUDA_ARCH__
  GB_INLINE static u32 first_item(int thread) { return blockIdx.x * Width + thread; }
  GB_INLINE static u32 stride() { return gridDim.x * Width; }
  GB_INLINE static void sync() { __syncthreads(); }

  template <class Body>
  GB_INLINE static void for_each_thread(const Body& body) {
    body(static_cast<int>(threadIdx.x));
  }

  template <class T, int Count>
  GB_INLINE static T* shared() {
    __shared__ T values[Count];
    return values;
  }
#else
  GB_INLINE static u32 first_item(int thread) { return thread; }
  GB_INLINE static u32 stride() { return Width; }
  GB_INLINE static void sync() {}

  template <class Body>
  GB_INLINE static void for_each_thread(const Body& body) {
    repeat<Width, false>(body);
  }

  template <class T, int Count>
  GB_INLINE static T* shared() {
    thread_local T values[Count];
    return values;
  }
#endif
};

}  // namespace gapsbench
