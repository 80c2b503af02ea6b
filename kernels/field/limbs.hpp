// Picks the limb arithmetic. Every implementation offers the same functions, none of which
// branches on its data:
//
//   add(a, b)                  a += b; returns the carry, 0 or 1
//   sub(a, b)                  a -= b; returns the borrow as a mask, 0 or ~0
//   add_modulus_if<M>(mask, a) a += m, wrapping, if the mask is set
//   reduce_once<M>(a, carry)   takes m off a + 2^256 carry, which is below 2m, if it fits
//   product(a, b), square(a)   all 512 bits
//   fold<M>(low)               (low + k m) / 2^256 for the k < 2^256 that makes it exact; at most m
#pragma once

#include "field/limb_chains.hpp"
#include "field/limb_loops.hpp"
#include "field/limb_mulx.hpp"
#include "switches.hpp"

namespace gapsbench {

// A CUDA unit has no such switch.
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
