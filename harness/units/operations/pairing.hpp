// The pairing, and each of its parts alone.
#pragma once

#include "pairing/final_exp.hpp"
#include "pairing/known_g2.hpp"
#include "units/operation.hpp"

namespace gapsbench::sm9 {

template <class Config, bool WithFinalExp>
struct Pairing : Primitive {
  using P = Affine<Fq<Config>>;
  using Q = Affine<Fq2<Config>>;
  using Output = typename Fq12<Config>::Bytes;

  struct Input {
    typename P::Bytes p;
    typename Q::Bytes q;
  };

  GB_INLINE static Output run(const Item<Pairing>& item) {
    Fq12<Config> f;
    MillerFunction<Config>::evaluate(f, P::decode(item.in.p), Q::decode(item.in.q));
    if constexpr (WithFinalExp) FinalExponentiation<Fq12<Config>>::apply(f);
    return f.encode();
  }
};

template <class Config, bool WithFinalExp>
struct FixedPairing : Primitive {
  using P = Affine<Fq<Config>>;
  using Q = Affine<Fq2<Config>>;
  using Input = typename P::Bytes;
  using Output = typename Fq12<Config>::Bytes;
  using Base = typename Q::Bytes;
  using Table = KnownG2<Config, true>;

  GB_INLINE static void fill(Table& table, const Base& base, int job) {
    table.fill(Q::decode(base), job);
  }

  GB_INLINE static Output run(const Item<FixedPairing>& item) {
    Fq12<Config> f;
    item.table().miller(f, P::decode(item.in));
    if constexpr (WithFinalExp) FinalExponentiation<Fq12<Config>>::apply(f);
    return f.encode();
  }
};

template <class Config, bool WithEasyPart>
struct FinalExpAlone : Primitive {
  using Input = typename Fq12<Config>::Bytes;
  using Output = Input;

  GB_INLINE static Output run(const Item<FinalExpAlone>& item) {
    auto f = Fq12<Config>::decode(item.in);
    if constexpr (WithEasyPart) {
      FinalExponentiation<Fq12<Config>>::apply(f);
    } else {
      FinalExponentiation<Fq12<Config>>::hard_part(f);
    }
    return f.encode();
  }
};

}  // namespace gapsbench::sm9
