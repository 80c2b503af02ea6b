// Chooses the implementation of multi-limb arithmetic from the switches. Every implementation has
// the following functions, none of which branches on its data. m is the modulus M::value.
//
//   add(a, b)                   a += b. Returns the carry, 0 or 1.
//   sub(a, b)                   a -= b. Returns the borrow as a mask, 0 or ~0.
//   add_modulus_if<M>(mask, a)  a += m, wrapping around, if the mask is set.
//   reduce_once<M>(a, carry)    Reduces a + 2^256 carry, which must be below 2m, to below m.
//   product(a, b), square(a)    Return all 512 bits.
//   reduce_low_half<M>(low)     Montgomery-reduces a 256-bit number. Returns (low + k m) / 2^256
//                               for the k < 2^256 that makes this exact. The result is at most m.
#pragma once

#include "gapsbench/field/limb_chains.hpp"
#include "gapsbench/field/limb_loops.hpp"
#include "gapsbench/field/limb_mulx.hpp"
#include "switches.hpp"

namespace gapsbench {

// Whether limbs are a CPU's 64-bit words. False in a CUDA unit, which lacks the switch `cpu_limbs`.
template <class Config>
concept UsesHostLimbs = Config::cpu_limbs == 64;

template <class Config>
concept UsesMulx = has_mulx && UsesHostLimbs<Config> && Config::cpu_mul == CpuMul::mulx;

template <class Config>
GB_INLINE auto choose_limbs() {
  constexpr bool unrolled = Config::unroll != Unroll::off;
  if constexpr (Config::arith == Arith::portable) {
    return LimbLoops<PortableWord, unrolled>{};
  } else if constexpr (UsesMulx<Config> && unrolled) {
    return std::enable_if_t<UsesMulx<Config>, LimbMulx>{};
  } else if constexpr (UsesHostLimbs<Config>) {
    return LimbLoops<HostWord, unrolled>{};
  } else if constexpr (unrolled) {
    return LimbChains{};
  } else {
    return LimbLoops<PtxWord, false>{};
  }
}

template <class Config>
using Limbs = decltype(choose_limbs<Config>());

}  // namespace gapsbench
