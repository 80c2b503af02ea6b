// Lets a costly function of one item be computed for a pack of eight, by the same template on the
// packed field. Its arguments and its result must consist of elements of Fq only, or be scalars.
#pragma once

#include "gapsbench/field/packed/packed_fp.hpp"

namespace gapsbench {

// Packed<T> is the counterpart of a field, group or element T in a pack. Fp and the groups name
// theirs as ForPacks. Any other is the same template on the counterpart of its one argument.
template <class T>
struct PackedCounterpart {
  using Type = typename T::ForPacks;
};

template <template <class> class T, class Part>
struct PackedCounterpart<T<Part>> {
  using Type = T<typename PackedCounterpart<Part>::Type>;
};

template <class T>
using Packed = typename PackedCounterpart<T>::Type;

// PrimeFieldOf<T>::Type is the Fp of which an element T consists.
template <class T>
struct PrimeFieldOf {};

template <class Modulus, class Config>
struct PrimeFieldOf<Fp<Modulus, Config>> {
  using Type = Fp<Modulus, Config>;
};

template <template <class> class T, class Part>
struct PrimeFieldOf<T<Part>> : PrimeFieldOf<Part> {};

// The most products in one sum. In a pairing's tower, that is a sum of a cyclotomic squaring.
template <class Modulus>
constexpr int most_summed_products() {
  if constexpr (requires { typename Modulus::Curve; }) {
    constexpr int beta = -Modulus::Curve::u_squared;
    constexpr int k = Modulus::Curve::xi_minus_u;
    // The most products in a coefficient of xi times a product in Fq2.
    constexpr int with_xi = std::max(k * (1 + beta) + 3 * beta, 1 + beta + 3 * k);
    return 6 * with_xi + 6 * std::max(1 + beta, 3);
  } else {
    return 2;
  }
}

// Whether packs can compute modulo this prime. Their R must be at least that of a single element,
// and the prime's top limb large enough to estimate a quotient. Each sum of products must be
// reducible, and none of its columns may overflow a lane.
template <class Modulus>
inline constexpr bool fits_packs = [] {
  constexpr int n = packed_limb_count<Modulus>;
  constexpr int products = most_summed_products<Modulus>();
  return ifma_bits * n >= 32 * limb_count<Modulus> && packed_limb(Modulus::value, n - 1) >= 256 &&
         std::cmp_less_equal(products, packed_capacity<Modulus>) &&
         (products + 2) * (2 * n - 1) < 2048;
}();

// Whether functions of the element T are computed in packs.
template <class T>
concept Packable = uses_packs<typename PrimeFieldOf<T>::Type::Config> &&
                   fits_packs<typename PrimeFieldOf<T>::Type::Prime>;

// A T that consists of elements of F, as an array of them.
template <class F, class T>
using ElementsOf = std::array<F, sizeof(T) / sizeof(F)>;

template <class T>
auto gather(const PerItem<const T*>& items) {
  using F = typename PrimeFieldOf<T>::Type;
  ElementsOf<Packed<F>, Packed<T>> elements;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] =
        Packed<F>::gather(items.map([&](const T* x) { return reinterpret_cast<const F*>(x) + i; }));
  }
  return std::bit_cast<Packed<T>>(elements);
}

inline PerItem<U256> gather(const PerItem<const U256*>& scalars) {
  return scalars.map([](const U256* k) { return *k; });
}

// Returns the same x in every lane.
template <class T>
Packed<T> broadcast(const T& x) {
  using F = typename PrimeFieldOf<T>::Type;
  const auto singles = std::bit_cast<ElementsOf<F, T>>(x);
  ElementsOf<Packed<F>, Packed<T>> elements;
  for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = Packed<F>(singles[i].limbs);
  return std::bit_cast<Packed<T>>(elements);
}

// One item's call of a Function of packs, whose result consists of elements of F.
template <class F, class Result, class Function, class... Args>
struct PackedFunctionCall : PackCall {
  Result* result;
  const Function* function;
  const void* arguments[sizeof...(Args)];

  static void compute_all(const PerItem<PackCall*>& calls, int count) {
    const auto own = calls.map([](PackCall* c) { return static_cast<PackedFunctionCall*>(c); });
    const auto packed = [&]<std::size_t... I>(std::index_sequence<I...> /*arguments*/) {
      return (*own.of[0]->function)(
          gather(own.map([](auto* c) { return static_cast<const Args*>(c->arguments[I]); }))...);
    }(std::index_sequence_for<Args...>{});

    static_assert(sizeof packed / sizeof(Packed<F>) == sizeof(Result) / sizeof(F));
    for (std::size_t i = 0; i < sizeof(Result) / sizeof(F); ++i) {
      const PerItem<F> singles = reinterpret_cast<const Packed<F>*>(&packed)[i].scatter();
      for (int lane = 0; lane < count; ++lane) {
        reinterpret_cast<F*>(own.of[lane]->result)[i] = singles.of[lane];
      }
    }
  }
};

// Sets `result` to this item's lane of function(packed arguments), and returns true. Returns false
// if the caller must compute its result alone. Element must be Packable, and names the field. Items
// share a pack only if they have the same `shared`, which must be all that `function` captures.
//
// Packs add points without a test for equal, opposite or infinite ones. Each of these cases makes z
// zero for good, so an item whose result is infinity is left to its caller too. That needs an
// affine addend to be infinity only if the sum is, which holds since no recoding has a zero digit.
template <class Element, class Result, class Function, class... Args>
bool computed_in_pack(PackCost cost, const void* shared, Result& result, const Function& function,
                      const Args&... args) {
  using F = typename PrimeFieldOf<Element>::Type;
  using Call = PackedFunctionCall<F, Result, Function, Args...>;
  Call call{{Call::compute_all, shared, cost, fewest_in_pack<typename F::Config>},
            &result,
            &function,
            {&args...}};
  if (!PackScheduler::join(call)) return false;
  if constexpr (requires { result.is_infinity(); }) return !result.is_infinity();
  return true;
}

}  // namespace gapsbench
