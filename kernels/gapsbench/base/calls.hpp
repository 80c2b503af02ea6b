// Defines the macros and templates that decide how code is compiled for host and device: whether a
// function is inlined or called, and whether a loop is unrolled.
#pragma once

#include <type_traits>
#include <utility>

#include "gapsbench/base/contracts.hpp"

// A kernel's run-time functions are marked GB_INLINE or GB_CALL, and its lambdas GB_LAMBDA. Nothing
// is left to the compiler's heuristics, so the switches `inline` and `unroll` mean what they say.
// The exception is a draft build for the CPU, which forces no inlining, since that is most of g++'s
// work.
#ifdef GAPSBENCH_DRAFT
#define GB_LAMBDA
#else
#define GB_LAMBDA __attribute__((always_inline))
#endif
#ifdef __CUDACC__
#define GB_INLINE __host__ __device__ __forceinline__
#define GB_CALL __host__ __device__ __noinline__
#else
#define GB_INLINE GB_LAMBDA inline
#define GB_CALL __attribute__((noinline))
#endif

// GB_ROLLED keeps the loop that follows it from being unrolled.
#ifdef __CUDA_ARCH__
#define GB_ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define GB_ROLLED
#else
#define GB_ROLLED _Pragma("GCC unroll 1")
#endif

namespace gapsbench {

#ifdef __CUDA_ARCH__
inline constexpr bool on_device = true;
#else
inline constexpr bool on_device = false;
#endif

// Stands for a table, state or other part that an operation does not have.
struct None {};

// An argument of a called function, as the switch `operands` chooses. The GPU passes a value in
// registers, while a reference forces it onto the stack. A CPU always takes the reference.
//
// Never pass by value what the callee indexes at run time, or takes the address of: nvcc 13.0 can
// give such a parameter's stack slot to a local variable while both are in use. With unroll=off,
// that made every square zero. tests/miscompiles/overwritten_parameter.cu shows it in the PTX.
//
// Never pass more than 128 bytes by value either. If the callee returns neighbouring members of
// such a parameter beside a value of its own, nvcc 13.0 drops that value and reads past the
// parameter. That lost the z of a point in BLS12-381's G2. tests/miscompiles/dropped_member.cu
// shows it.
template <class T>
using Arg = std::conditional_t<on_device && T::in_registers && sizeof(T) <= 128, T, const T&>;

// Keeps an argument that is passed by reference on the stack. nvcc would otherwise move some such
// arguments into registers.
template <class T>
GB_INLINE void keep_as_passed([[maybe_unused]] const T& argument) {
#ifdef __CUDA_ARCH__
  if constexpr (!T::in_registers) asm volatile("" : : "l"(&argument));
#endif
}

// Keeps variables that a rolled loop indexes apart from all others. While it inlines, nvcc 13.0
// merges variables whose addresses are not passed on. It may then take a stored value for one that
// was never written. With unroll=off, that made the z of a sum of points wrong.
// tests/miscompiles/rolled_addition.cu shows it in the PTX.
template <class First, class Second>
GB_INLINE void keep_apart([[maybe_unused]] const First& a, [[maybe_unused]] const Second& b) {
#ifdef __CUDA_ARCH__
  asm volatile("" : : "l"(&a), "l"(&b));
#endif
}

// The one copy of Function that is called and not inlined. `sass` lists it under Function's name.
template <auto Function, class... Args>
GB_CALL auto out_of_line(Arg<Args>... args) {
  (keep_as_passed(args), ...);
  return Function(args...);
}

// Returns Function(args...). Unless Inlined, all callers share one copy of the function.
template <bool Inlined, auto Function, class... Args>
GB_INLINE auto call(const Args&... args) {
  if constexpr (Inlined) {
    return Function(args...);
  } else {
    return out_of_line<Function, Args...>(args...);
  }
}

// A loop index known at compile time.
template <int I>
struct Index {
  static constexpr int value = I;
  // NOLINTNEXTLINE(misc-explicit-constructor): a body may take it as a plain int.
  GB_INLINE constexpr operator int() const { return I; }
};

template <class Body, int... I>
GB_INLINE void for_indices(const Body& body, std::integer_sequence<int, I...> /*indices*/) {
  (body(Index<I>{}), ...);
}

// Calls body(0), ..., body(Count - 1), as straight-line code or as a loop. In straight-line code,
// the argument is an Index.
template <int Count, bool Unrolled = true, class Body>
GB_INLINE void repeat(const Body& body) {
  if constexpr (Unrolled) {
    for_indices(body, std::make_integer_sequence<int, Count>{});
  } else {
    GB_ROLLED
    for (int i = 0; i < Count; ++i) body(i);
  }
}

}  // namespace gapsbench
