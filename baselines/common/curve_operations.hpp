// Registers the operations of a pairing curve for a library that can compute on it.
//
// Beyond what library.hpp lists, the library L has:
//   Fq                         Value, Bytes, decode and encode as a group has, and multiply_by(x,
//   y) miller_loop(p, q)          a value whose exact final exponentiation is the pairing
//   final_exponentiation(f)    that exponentiation, or a fixed power of it
//   Lines                      the stored lines of a point of G2, with fill(q) and miller_loop(p)
//
// untrusted.hpp lists the rest. Gt need not have the arithmetic of a group. If it has, its powers
// are registered too.
#pragma once

#include "common/primitives.hpp"
#include "common/registry.hpp"
#include "common/untrusted.hpp"

namespace gapsbench::baselines {

template <class L>
struct MillerLoop : Primitive {
  using Input = typename Pairing<L>::Input;
  using Output = typename L::Gt::Bytes;

  static Output run(const Item<MillerLoop>& item) {
    return L::Gt::encode(L::miller_loop(L::G1::decode(item.in.p), L::G2::decode(item.in.q)));
  }
};

template <class L>
struct FinalExponentiation : Primitive {
  using Input = typename L::Gt::Bytes;
  using Output = Input;

  static Output run(const Item<FinalExponentiation>& item) {
    return L::Gt::encode(L::final_exponentiation(L::Gt::decode(item.in)));
  }
};

template <class L, bool WithFinalExponentiation>
struct PairingFixed : Primitive {
  using Input = typename L::G1::Bytes;
  using Output = typename L::Gt::Bytes;
  using Base = typename L::G2::Bytes;

  struct Table : L::Lines {
    static constexpr int jobs = 1;
  };

  static void fill(Table& table, const Base& base, int /*job*/) { table.fill(L::G2::decode(base)); }

  static Output run(const Item<PairingFixed>& item) {
    const auto f = item.table().miller_loop(L::G1::decode(item.in));
    return L::Gt::encode(WithFinalExponentiation ? L::final_exponentiation(f) : f);
  }
};

// Registers the operations whose names begin with `prefix`, such as "bn254.".
template <class L>
void register_curve(Registry& registry, const std::string& prefix) {
  registry.add<ProductChain<typename L::Fq>>(prefix + "fq.mul", true);
  registry.add<Multiply<typename L::G1>>(prefix + "g1.mul", true);
  registry.add<Multiply<typename L::G2>>(prefix + "g2.mul", true);
  registry.add<MultiplyFixed<typename L::G1>>(prefix + "g1.mul_fixed", false);
  registry.add<MultiplyFixed<typename L::G2>>(prefix + "g2.mul_fixed", false);
  if constexpr (requires { typename L::Gt::Fixed; }) {
    registry.add<Multiply<typename L::Gt>>(prefix + "gt.exp", true);
    registry.add<MultiplyFixed<typename L::Gt>>(prefix + "gt.exp_fixed", false);
  }
  registry.add<MillerLoop<L>>(prefix + "miller", true);
  registry.add<FinalExponentiation<L>>(prefix + "final_exp", true);
  registry.add<Pairing<L>>(prefix + "pairing", true);
  registry.add<PairingFixed<L, false>>(prefix + "miller_fixed", true);
  registry.add<PairingFixed<L, true>>(prefix + "pairing_fixed", true);
  registry.add<IsMember<typename L::G1, true>>(prefix + "g1.is_member", true);
  registry.add<IsMember<typename L::G2, true>>(prefix + "g2.is_member", true);
  registry.add<IsMember<typename L::Gt, false>>(prefix + "gt.is_member", true);
  registry.add<ProductCheck<L>>(prefix + "pairing_check", false);
}

}  // namespace gapsbench::baselines
