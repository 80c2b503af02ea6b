// Chooses the implementation of multi-limb arithmetic from the switches. Every implementation has
// the following functions, none of which is written with a branch. The numbers have N limbs,
// which is 8 or 12. m is the modulus M::value, and R is 2^(32 N).
//
//   add(a, b)                   a += b. Returns the carry, 0 or 1.
//   sub(a, b)                   a -= b. Returns the borrow as a mask, 0 or ~0.
//   add_modulus_if<M>(mask, a)  a += m, wrapping around, if the mask is set.
//   reduce_once<M>(a, carry)    Reduces a + R carry, which must be below 2m, to below m.
//   product(a, b), square(a)    Return all 2 N limbs.
//   reduce_low_half<M>(low)     Montgomery-reduces a number of N limbs. Returns (low + k m) / R
//                               for the k < R that makes this exact. The result is at most m.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/field/limb_chains.hpp"
#include "gapsbench/field/limb_loops.hpp"
#include "gapsbench/field/limb_mulx.hpp"

namespace gapsbench {

template <class L, int N>
concept LimbArithmetic = requires(UInt<N> a) {
  { L::add(a, a) } -> std::same_as<u32>;
  { L::sub(a, a) } -> std::same_as<u32>;
  { L::product(a, a) } -> std::same_as<UInt<2 * N>>;
  { L::square(a) } -> std::same_as<UInt<2 * N>>;
};

// A value of the switch `arith` names the limb arithmetic for a Config.
template <class Policy, class Config, int N>
concept ArithPolicy = LimbArithmetic<typename Policy::template Limbs<Config>, N>;

// Whether limbs are a CPU's 64-bit words.
template <class Config>
inline constexpr bool has_host_limbs = Config::backend == Backend::cpu && Config::cpu_limbs == 64;

struct Arith::portable {
  template <class Config>
  using Limbs = LimbLoops<PortableWord, Config::unroll != Unroll::off>;
};

struct Arith::ptx {
  template <class Config, bool Unrolled>
  using OnHost = std::conditional_t<has_mulx && Config::cpu_mul != CpuMul::plain && Unrolled,
                                    LimbMulx, LimbLoops<HostWord, Unrolled>>;

  template <class Config, bool Unrolled>
  using OnDevice = std::conditional_t<Config::multiplier == Multiplier::even_odd && Unrolled,
                                      LimbChains, LimbRows<Unrolled>>;

  template <class Config, bool Unrolled = Config::unroll != Unroll::off>
  using Limbs = std::conditional_t<has_host_limbs<Config>, OnHost<Config, Unrolled>,
                                   OnDevice<Config, Unrolled>>;
};

template <class Config>
using Limbs = typename Config::arith::template Limbs<Config>;

// Adds the modulus to a negative number. The mask is ~0 for such a number, and 0 for any other.
template <class Modulus, class Config>
GB_INLINE void correct_negative(u32 mask, Narrow<Modulus>& a) {
  if constexpr (Config::correction == Correction::masked) {
    constexpr auto m = Modulus::value;
    Narrow<Modulus> addend{};
    repeat<limb_count<Modulus>>([&](int i) GB_LAMBDA { addend[i] = m[i] & mask; });
    Limbs<Config>::add(a, addend);
  } else {
    Limbs<Config>::template add_modulus_if<Modulus>(mask, a);
  }
}

}  // namespace gapsbench
