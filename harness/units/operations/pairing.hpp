// The pairing, and each of its halves alone.
#pragma once

#include "pairing/final_exp.hpp"
#include "pairing/miller.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class Config, bool WithFinalExp>
struct Pairing {
  using P = Affine<sm9::Fq<Config>>;
  using Q = Affine<sm9::Fq2<Config>>;
  using Output = typename sm9::Fq12<Config>::Bytes;
  using Context = ContextOf<>;

  struct Input {
    typename P::Bytes p;
    typename Q::Bytes q;
  };

  GB_INLINE static Output run(const Input& in, const Context& /*context*/) {
    sm9::Fq12<Config> f;
    sm9::MillerFunction<Config>::evaluate(f, P::decode(in.p), Q::decode(in.q));
    if constexpr (WithFinalExp) sm9::FinalExponentiation<Config>::apply(f);
    return f.encode();
  }
};

template <class Config>
struct FinalExpAlone {
  using Input = typename sm9::Fq12<Config>::Bytes;
  using Output = Input;
  using Context = ContextOf<>;

  GB_INLINE static Output run(const Input& in, const Context& /*context*/) {
    auto f = sm9::Fq12<Config>::decode(in);
    sm9::FinalExponentiation<Config>::apply(f);
    return f.encode();
  }
};

}  // namespace gapsbench
