// Reproduces the machine code of ptxas 13.0 with which a pairing hung: a function ends in a branch,
// the lanes that skip the branch return, and the others then wait for the whole warp.
//
// The source is correct, since every thread passes every barrier. In the SASS, `accumulate` has a
// conditional RET and after it a WARPSYNC.ALL. With -DBRANCH_FREE it has neither.
// test_miscompiles.py checks both. It only compiles this file: running it might hang the GPU.

struct alignas(16) Number {
  unsigned limb[8];
};

__device__ __noinline__ void step(Number& f) {
  for (int i = 0; i < 8; ++i) f.limb[i] *= f.limb[(i + 1) % 8];
}

__device__ __noinline__ void accumulate(Number& f, const unsigned* own, const bool* common) {
#pragma unroll 1
  for (int i = 0; i < 64; ++i) {
    __syncthreads();
    step(f);
  }
  const bool is_one = *own == 0 || *common;
#ifdef BRANCH_FREE
  const unsigned keep = is_one ? 0 : ~0U;
  for (unsigned& limb : f.limb) limb &= keep;
  f.limb[0] |= ~keep & 1;
#else
  if (is_one) f = Number{{1}};
#endif
}

__global__ void kernel(Number* numbers, const unsigned* own, const bool* common) {
  Number f = numbers[threadIdx.x];
  accumulate(f, own + threadIdx.x, common);
  numbers[threadIdx.x] = f;
}
