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

// The base of an operation Op whose `miller(f, item)` is a Miller loop, which a final
// exponentiation follows if WithFinalExp. The switch `pairing_kernels` makes these two steps or
// one.
template <class Curve, class Switches, bool WithFinalExp>
struct MillerOperation : Fq12Primitive {
  using Config = Switches;
  using Output = typename Fq12<Curve, Config>::Bytes;
  static constexpr int steps = WithFinalExp ? Config::pairing_kernels : 1;
  using State = std::conditional_t<steps == 1, None, Fq12<Curve, Config>>;

  template <class Op, int Lanes>
  GB_INLINE static Output run(const Item<Op, Lanes>& item) {
    Fq12On<Curve, Config, Lanes> f;
    Op::miller(f, item);
    if constexpr (WithFinalExp) FinalExponentiation<decltype(f)>::apply(f);
    return f.encode();
  }

  template <class Op, int Lanes>
  GB_INLINE static void step(Index<0> /*miller*/, const Item<Op, Lanes>& item) {
    Fq12On<Curve, Config, Lanes> f;
    Op::miller(f, item);
    item.state = f.whole();
  }

  template <class Op, int Lanes>
  GB_INLINE static void step(Index<1> /*final_exp*/, const Item<Op, Lanes>& item) {
    Fq12On<Curve, Config, Lanes> f(item.state);
    FinalExponentiation<decltype(f)>::apply(f);
    item.out = f.encode();
  }
};

template <class Curve, class Config, bool WithFinalExp>
struct Pairing : MillerOperation<Curve, Config, WithFinalExp> {
  using P = Affine<Fq<Curve, Config>>;
  using Q = Affine<Fq2<Curve, Config>>;

  struct Input {
    typename P::Bytes p;
    typename Q::Bytes q;
  };

  template <int Lanes>
  GB_INLINE static void miller(Fq12On<Curve, Config, Lanes>& f, const Item<Pairing, Lanes>& item) {
    MillerFunction<Curve, Config, Lanes>::evaluate(f, P::decode(item.in.p), Q::decode(item.in.q));
  }
};

template <class Curve, class Config, bool WithFinalExp>
struct FixedPairing : MillerOperation<Curve, Config, WithFinalExp> {
  using P = Affine<Fq<Curve, Config>>;
  using Q = Affine<Fq2<Curve, Config>>;
  using Input = typename P::Bytes;
  using Base = typename Q::Bytes;
  using Table = KnownG2<Curve, Config, true>;

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(Q::decode(base), job);
  }

  template <int Lanes>
  GB_INLINE static void miller(Fq12On<Curve, Config, Lanes>& f,
                               const Item<FixedPairing, Lanes>& item) {
    item.table().template miller<Lanes>(f, P::decode(item.in));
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
