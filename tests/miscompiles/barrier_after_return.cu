// A mistake in the source that gives the machine code of a hang with any compiler: some threads
// return before a barrier. test_miscompiles.py compiles it to trip the guard, and never runs it.

__device__ __noinline__ void scramble(unsigned* values) { values[threadIdx.x] *= values[0]; }

__device__ __noinline__ void skip_zeros(unsigned* values) {
  if (values[threadIdx.x] == 0) return;
  scramble(values);
  __syncthreads();
  scramble(values);
}

__global__ void kernel(unsigned* values) { skip_zeros(values); }
