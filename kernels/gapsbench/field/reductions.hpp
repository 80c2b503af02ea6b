// Defines the values of the switch `reduction`, which are the methods of Montgomery reduction.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/field/sparse_primes.hpp"

namespace gapsbench {

// For the limb arithmetic L, a reduction has:
//
//   by_additions          whether it takes no multiply for this modulus m
//   reduce_low_half(low)  as limbs.hpp specifies it
//   reduce(t)             t / 2^256 mod m, fully reduced, for t below m 2^256. Its last template
//                         argument promises that t is a single product of two elements.
template <class Policy, class Modulus, class L>
concept ReductionPolicy = requires(U256 low, U512 t) {
  { Policy::template by_additions<Modulus> } -> std::convertible_to<bool>;
  { Policy::template reduce_low_half<Modulus, L>(low) } -> std::same_as<U256>;
  { Policy::template reduce<Modulus, L, true>(t) } -> std::same_as<U256>;
};

// Gives a policy its `reduce`, which adds the reduced low half of t to the high half.
template <class Policy>
struct ReductionByHalves {  // NOLINT(bugprone-crtp-constructor-accessibility): it has no objects.
  template <class Modulus, class L, bool /*OfProduct*/>
  GB_INLINE static U256 reduce(const U512& t) {
    const U256 low = Policy::template reduce_low_half<Modulus, L>(t.slice<8>());
    U256 sum = t.slice<8, 8>();
    const u32 carry = L::add(sum, low);
    L::template reduce_once<Modulus>(sum, carry);
    return sum;
  }
};

// Takes all 72 multiplies on a GPU, whatever the modulus. One whose limbs would let the compiler
// drop some is hidden from it.
struct Reduction::generic : ReductionByHalves<generic> {
  template <class Modulus>
  static constexpr bool by_additions = false;

  template <class Modulus, class L>
  GB_INLINE static U256 reduce_low_half(const U256& low) {
    if constexpr (on_device && has_trivial_limb<Modulus>) {
      return L::template reduce_low_half<AtRunTime<Modulus>>(low);
    } else {
      return L::template reduce_low_half<Modulus>(low);
    }
  }

 private:
  template <class Modulus>
  static constexpr bool has_trivial_limb = [] {
    bool found = false;
    for (const u32 limb : Modulus::value.limb) found = found || limb <= 1 || limb == ~0U;
    return found;
  }();
};

// For a prime that is not sparse, such as a group's order, this reduces by multiplies.
struct Reduction::additions : ReductionByHalves<additions> {
  template <class Modulus>
  static constexpr bool by_additions = SparsePrime<Modulus>::is_sparse;

  template <class Modulus, class L>
  GB_INLINE static U256 reduce_low_half(const U256& low) {
    if constexpr (by_additions<Modulus>) {
      return reduce_low_half_by_additions<Modulus, L>(low);
    } else {
      return L::template reduce_low_half<Modulus>(low);
    }
  }
};

// The factored form exists only in unrolled PTX carry chains.
struct Reduction::factored : additions {
  template <class Modulus, class L, bool OfProduct>
  GB_INLINE static U256 reduce(const U512& t) {
    constexpr bool has_chains = std::is_same_v<L, LimbChains> || std::is_same_v<L, LimbRows<true>>;
    if constexpr (by_additions<Modulus> && has_chains) {
      return FactoredReduction<Modulus, OfProduct>::reduce(t);
    } else {
      return additions::reduce<Modulus, L, OfProduct>(t);
    }
  }
};

}  // namespace gapsbench
