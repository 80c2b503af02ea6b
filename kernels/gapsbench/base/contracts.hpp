// Defines the macros that check contracts: a function's preconditions at run time, and a policy's
// interface at compile time.
#pragma once

#include <concepts>

// GB_EXPECT states a precondition. A build with GAPSBENCH_CONTRACTS defined, as the tests make,
// stops if it is broken. Such a check branches on its data, so other builds do not evaluate it.
#ifndef GAPSBENCH_CONTRACTS
#define GB_EXPECT(...) static_cast<void>(0)
#else
#include <cstdio>
#ifdef __CUDA_ARCH__
#define GB_STOP(...) (printf(__VA_ARGS__), __trap())
#else
#define GB_STOP(...) (std::fprintf(stderr, __VA_ARGS__), __builtin_abort())
#endif
#define GB_EXPECT(...)                  \
  ((__VA_ARGS__) ? static_cast<void>(0) \
                 : GB_STOP("%s:%d: broken contract: %s\n", __FILE__, __LINE__, #__VA_ARGS__))
#endif

namespace gapsbench {

template <class T>
concept IsDefined = requires { sizeof(T); };

}  // namespace gapsbench

// GB_POLICY requires that a switch's type, the first argument after Concept, satisfies Concept.
#define GB_POLICY(Concept, ...) \
  static_assert(Concept<__VA_ARGS__>, "a switch's type does not satisfy the concept " #Concept)
