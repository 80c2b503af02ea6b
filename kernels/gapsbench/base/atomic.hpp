// Defines a 64-bit word that threads read and update atomically, with relaxed memory order.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

class AtomicWord {
 public:
  // compare_and_swap returns the value that the word had before the call.
#ifdef __CUDA_ARCH__
  GB_INLINE u64 load() const { return *static_cast<const volatile Word*>(&word_); }
  GB_INLINE void increment() { atomicAdd(&word_, Word{1}); }
  GB_INLINE u64 compare_and_swap(u64 expected, u64 next) {
    return atomicCAS(&word_, expected, next);
  }
#else
  GB_INLINE u64 load() const { return __atomic_load_n(&word_, __ATOMIC_RELAXED); }
  GB_INLINE void increment() { __atomic_fetch_add(&word_, 1, __ATOMIC_RELAXED); }
  GB_INLINE u64 compare_and_swap(u64 expected, u64 next) {
    return __sync_val_compare_and_swap(&word_, expected, next);
  }
#endif

 private:
  using Word = unsigned long long;
  Word word_;
};

}  // namespace gapsbench
