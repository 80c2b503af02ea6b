// Defines the values of the switch `reduction`, which are the methods of Montgomery reduction.
#pragma once

#include "gapsbench/config/switches.hpp"
#include "gapsbench/field/sparse_primes.hpp"

namespace gapsbench {

// For the limb arithmetic L, a reduction has:
//
//   by_additions          whether it takes no multiply for this modulus m
//   reduce_low_half(low)  as limbs.hpp specifies it
//   reduce(t)             t / R mod m, fully reduced, for t below m R. Its last template
//                         argument promises that t is a single product of two elements.
template <class Policy, class Modulus, class L>
concept ReductionPolicy = requires(Narrow<Modulus> low, Double<Modulus> t) {
  { Policy::template by_additions<Modulus> } -> std::convertible_to<bool>;
  { Policy::template reduce_low_half<Modulus, L>(low) } -> std::same_as<Narrow<Modulus>>;
  { Policy::template reduce<Modulus, L, true>(t) } -> std::same_as<Narrow<Modulus>>;
};

// Adds b to a modulo m. Their sum must be below 2m, so with a spare bit it has no carry.
template <class Modulus, class L>
GB_INLINE void add_and_reduce(Narrow<Modulus>& a, const Narrow<Modulus>& b) {
  const u32 carry = L::add(a, b);
  L::template reduce_once<Modulus>(a, spare_bits<Modulus> > 0 ? 0 : carry);
}

// Gives a policy its `reduce`, which adds the reduced low half of t to the high half.
template <class Policy>
struct ReductionByHalves {  // NOLINT(bugprone-crtp-constructor-accessibility): it has no objects.
  template <class Modulus, class L, bool /*OfProduct*/>
  GB_INLINE static Narrow<Modulus> reduce(const Double<Modulus>& t) {
    constexpr int n = limb_count<Modulus>;
    const UInt<n> low = Policy::template reduce_low_half<Modulus, L>(t.template slice<n>());
    UInt<n> sum = t.template slice<n, n>();
    add_and_reduce<Modulus, L>(sum, low);
    return sum;
  }
};

// Takes all N (N + 1) multiplies on a GPU, whatever the modulus. One whose limbs would let the
// compiler drop some is hidden from it.
struct Reduction::generic : ReductionByHalves<generic> {
  template <class Modulus>
  static constexpr bool by_additions = false;

  template <class Modulus, class L>
  GB_INLINE static Narrow<Modulus> reduce_low_half(const Narrow<Modulus>& low) {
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
  GB_INLINE static Narrow<Modulus> reduce_low_half(const Narrow<Modulus>& low) {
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
  GB_INLINE static Narrow<Modulus> reduce(const Double<Modulus>& t) {
    constexpr bool has_chains = std::is_same_v<L, LimbChains> || std::is_same_v<L, LimbRows<true>>;
    if constexpr (by_additions<Modulus> && has_chains) {
      return FactoredReduction<Modulus, OfProduct>::reduce(t);
    } else {
      return additions::reduce<Modulus, L, OfProduct>(t);
    }
  }
};

}  // namespace gapsbench
