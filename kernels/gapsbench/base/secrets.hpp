// Provides logic on secret values that takes no branch, and marks the places where a value that
// derives from a secret becomes public. docs/explanation/hardened.md lists what they reveal.
#pragma once

#include <cstdint>

#include "gapsbench/base/calls.hpp"

#ifdef GAPSBENCH_MEMCHECK
#include <valgrind/memcheck.h>
#endif

namespace gapsbench {

// Returns a word of all ones if `flag` is true, and of zeros otherwise. The empty assembly hides
// from the compiler that there are only these two values, or it could turn a mask into a branch.
template <class Word = std::uint32_t>
GB_INLINE Word mask_of(bool flag) {
  Word mask = -static_cast<Word>(flag);  // NOLINT(misc-const-correctness)
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) asm("" : "+r"(mask));
#else
  asm("" : "+r"(mask));
#endif
  return mask;
}

// These are && and ||, without the branch that skips the second operand.
GB_INLINE bool both(bool a, bool b) { return (static_cast<int>(a) & static_cast<int>(b)) != 0; }
GB_INLINE bool either(bool a, bool b) { return (static_cast<int>(a) | static_cast<int>(b)) != 0; }

// Returns a value that derives from a secret, but may be revealed, and so may decide a branch. The
// tests run the kernels under valgrind with every secret marked as undefined, and in their builds
// this function marks the value as defined.
template <class T>
GB_INLINE T declassified(T value) {
#if defined(GAPSBENCH_MEMCHECK) && !defined(__CUDA_ARCH__)
  VALGRIND_MAKE_MEM_DEFINED(&value, sizeof value);
#endif
  return value;
}

}  // namespace gapsbench
