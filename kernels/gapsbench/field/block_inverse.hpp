// Implements the switch `block_inverse`, by which the warps of a block share one inversion.
//
// The 32 lanes of a warp invert in the time of one, so only sharing among warps saves work. One
// warp collects each lane's values from all warps, and inverts them by Montgomery's trick.
#pragma once

#include "gapsbench/base/secrets.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {

// Says whether a caller inverts on its own, or together with every running thread of its block.
enum class Inverting : std::uint8_t { alone, in_block };

// Returns 1 / x, or zero for zero. Every running thread of the block must call this, and those must
// be all threads of its first few warps.
template <class F>
GB_CALL F invert_in_block(Arg<F> x) {
#ifdef __CUDA_ARCH__
  __shared__ F values[F::Config::block];
  const unsigned own = threadIdx.x;
  values[own] = select(x.is_zero(), F::one(), x);
  const unsigned threads = __syncthreads_count(1);

  // Blocks take different warps for this, so that the work spreads over the four schedulers.
  if (own / 32 == blockIdx.x % (threads / 32)) {
    const unsigned lane = own % 32;
    F prefix[F::Config::block / 32];
    F product = values[lane];
    GB_ROLLED
    for (unsigned i = lane + 32; i < threads; i += 32) {
      prefix[i / 32] = product;
      product = F::multiply_cold(product, values[i]);
    }
    F inverse = product.inverse();
    GB_ROLLED
    for (unsigned i = lane + threads - 32; i >= 32; i -= 32) {
      const F value = values[i];
      values[i] = F::multiply_cold(inverse, prefix[i / 32]);
      inverse = F::multiply_cold(inverse, value);
    }
    values[lane] = inverse;
  }
  __syncthreads();

  const F inverse = values[own];
  if constexpr (F::Config::wipe == Wipe::on) values[own] = F{};
  return select(x.is_zero(), x, inverse);
#else
  return x.inverse();
#endif
}

}  // namespace gapsbench
