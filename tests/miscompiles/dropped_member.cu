// Reproduces a miscompile of nvcc 13.0: a function returns two neighbouring members of a parameter
// that is passed by value, and a third value of its own. If the two have more than 128 bytes
// together, the third is read from past the end of the parameter.
//
// The constant 12345 is missing from the PTX. With -DBY_REFERENCE, or with 16 limbs, it is there.
// test_miscompiles.py checks all three.

#ifndef LIMBS
#define LIMBS 17
#endif

struct Number {
  unsigned limb[LIMBS];
};

struct Affine {
  Number x, y;
};

struct Jacobian {
  Number x, y, z;
};

#ifdef BY_REFERENCE
using Parameter = const Affine&;
#else
using Parameter = Affine;
#endif

__device__ __forceinline__ Number constant() { return {{12345}}; }

__device__ __noinline__ Jacobian lift(Parameter p) { return {p.x, p.y, constant()}; }

__global__ void kernel(Jacobian* out, const Affine* in) { *out = lift(*in); }
