// The threads of a block, which deal a whole batch out among the grid. A CPU plays them in turn.
#pragma once

#include "base/uint.hpp"

namespace gapsbench {

template <int Width>
struct ThreadBlock {
  static constexpr int width = Width;
  static constexpr int local_threads = on_device ? 1 : Width;

  // A thread's items are first(thread), and from there every stride().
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
