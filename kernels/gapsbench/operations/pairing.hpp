// Defines the operations that compute a pairing, its Miller loop or its final exponentiation.
#pragma once

#include "gapsbench/launch/operation.hpp"
#include "gapsbench/pairing/final_exp.hpp"
#include "gapsbench/pairing/known_g2.hpp"

namespace gapsbench {

// The base of the operations whose work in Fq12 a team of lanes can share.
struct Fq12Primitive : Primitive {
  static constexpr Cooperation cooperation(int /*step*/) { return Cooperation::teams; }
};

template <class Curve, class Switches, bool WithFinalExp>
struct Pairing : Fq12Primitive {
  using Config = Switches;
  using P = Affine<Fq<Curve, Config>>;
  using Q = Affine<Fq2<Curve, Config>>;
  using Output = typename Fq12<Curve, Config>::Bytes;

  struct Input {
    typename P::Bytes p;
    typename Q::Bytes q;
  };

  template <int Lanes>
  GB_INLINE static Output run(const Item<Pairing, Lanes>& item) {
    using F12 = Fq12On<Curve, Config, Lanes>;
    F12 f;
    MillerFunction<Curve, Config, Lanes>::evaluate(f, P::decode(item.in.p), Q::decode(item.in.q));
    if constexpr (WithFinalExp) FinalExponentiation<F12>::apply(f);
    return f.encode();
  }
};

template <class Curve, class Switches, bool WithFinalExp>
struct FixedPairing : Fq12Primitive {
  using Config = Switches;
  using P = Affine<Fq<Curve, Config>>;
  using Q = Affine<Fq2<Curve, Config>>;
  using Input = typename P::Bytes;
  using Output = typename Fq12<Curve, Config>::Bytes;
  using Base = typename Q::Bytes;
  using Table = KnownG2<Curve, Config, true>;

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(Q::decode(base), job);
  }

  template <int Lanes>
  GB_INLINE static Output run(const Item<FixedPairing, Lanes>& item) {
    using F12 = Fq12On<Curve, Config, Lanes>;
    F12 f;
    item.table().template miller<Lanes>(f, P::decode(item.in));
    if constexpr (WithFinalExp) FinalExponentiation<F12>::apply(f);
    return f.encode();
  }
};

template <class Curve, class Switches, bool WithEasyPart>
struct FinalExpAlone : Fq12Primitive {
  using Config = Switches;
  using Input = typename Fq12<Curve, Config>::Bytes;
  using Output = Input;

  template <int Lanes>
  GB_INLINE static Output run(const Item<FinalExpAlone, Lanes>& item) {
    using F12 = Fq12On<Curve, Config, Lanes>;
    auto f = F12::decode(item.in);
    if constexpr (WithEasyPart) {
      FinalExponentiation<F12>::apply(f);
    } else {
      FinalExponentiation<F12>::hard_part(f);
    }
    return f.encode();
  }
};

}  // namespace gapsbench
