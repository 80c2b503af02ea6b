// Computes the pairing's final exponentiation, exactly f^((q^12 - 1) / N). Shorter addition chains
// exist for a multiple of that exponent, but they do not give the standards' value.
#pragma once

#include "gapsbench/field/packed/packing.hpp"
#include "gapsbench/pairing/hard_parts.hpp"

namespace gapsbench {

// F12 is Fq12, on one lane or on a team. The tests pass a type that tracks the exponent and counts
// the operations.
template <class F12>
class FinalExponentiation {
  using Config = typename F12::Config;

 public:
  GB_CALL static void apply(F12& f) { raise_in_full<false>(f); }

  // Whether the final exponentiation sends f to 1. This overwrites f. A power that is prime to N
  // gives the same answer, and on a BLS12 curve the cube is cheaper. On a BN curve, the multiple of
  // Fuentes-Castaneda et al. takes more products than the exact chain of Xie et al.
  GB_CALL static bool gives_one(F12& f) {
    raise_in_full<!is_bn<typename F12::Curve>>(f);
    return f.whole() == Fq12<typename F12::Curve, Config>::one();
  }

  // Raises f, which must lie in the cyclotomic subgroup, to the power (q^4 - q^2 + 1) / N.
  GB_INLINE static void hard_part(F12& f) {
    GB_POLICY(FinalExpPolicy, typename Config::final_exp, F12);
    Config::final_exp::hard_part(f);
  }

 private:
  template <class>
  friend class FinalExponentiation;

  template <bool Cubed>
  GB_INLINE static void raise_in_full(F12& f) {
    if constexpr (Packable<F12>) {
      const auto of_pack = [](Packed<F12> value) {
        FinalExponentiation<Packed<F12>>::template raise_in_full<Cubed>(value);
        return value;
      };
      if (computed_in_pack<F12>(PackCost::final_exp, nullptr, f, of_pack, f)) return;
    }
    lockstep_barrier<Config>();
    easy_part(f);
    if constexpr (Cubed) {
      bls12_hard_part<std::is_same_v<typename Config::final_exp, FinalExp::basic>, true>(f);
    } else {
      hard_part(f);
    }
  }

  // Raises f to the power (q^6 - 1)(q^2 + 1), which takes it into the cyclotomic subgroup.
  GB_INLINE static void easy_part(F12& f) {
    F12 g = f;
    g.invert();
    f.conjugate();
    f *= g;
    g = f;
    g.template frobenius<2>();
    f *= g;
  }
};

}  // namespace gapsbench
