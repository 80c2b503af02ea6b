// Reproduces a miscompile of nvcc 13.0: a parameter that is passed by value, and indexed at run
// time, shares its stack slot with a local variable that is alive at the same time.
//
// Reversing twice should give the argument back. In the PTX, `reverse_twice` stores its parameter
// on the stack, and then stores the zeros of `result` over it before it has read any of it.
// With -DBY_REFERENCE the PTX is right. test_miscompiles.py checks both.

struct Number {
  unsigned limb[4];
};

#ifdef BY_REFERENCE
using Parameter = const Number&;
#else
using Parameter = Number;
#endif

__device__ __forceinline__ Number reversed(const Number& a) {
  Number result{};
#pragma unroll 1
  for (int i = 0; i < 4; ++i) result.limb[3 - i] += a.limb[i];
  return result;
}

__device__ __noinline__ Number reverse_twice(Parameter a) { return reversed(reversed(a)); }

__global__ void kernel(Number* number) { *number = reverse_twice(*number); }
