// Wraps a library's pairing and multiplications as operations. library.hpp says what it provides.
#pragma once

#include "gapsbench/launch/operation.hpp"

namespace gapsbench::baselines {

// A chain of products in the field F, each of which takes the result of the one before.
template <class F>
struct ProductChain : Primitive {
  using Output = typename F::Bytes;

  struct Input {
    Output a, b;
  };

  static Output run(const Item<ProductChain>& item) {
    auto x = F::decode(item.in.a);
    const auto y = F::decode(item.in.b);
    for (int i = 0; i < item.launch.links; ++i) F::multiply_by(x, y);
    return F::encode(x);
  }
};

template <class L>
struct Pairing : Primitive {
  using Output = typename L::Gt::Bytes;

  struct Input {
    typename L::G1::Bytes p;
    typename L::G2::Bytes q;
  };

  static Output run(const Item<Pairing>& item) {
    return L::Gt::encode(L::pairing(L::G1::decode(item.in.p), L::G2::decode(item.in.q)));
  }
};

template <class G>
struct Multiply : Primitive {
  using Output = typename G::Bytes;

  struct Input {
    Output base;
    Bytes32 scalar;
  };

  static Output run(const Item<Multiply>& item) {
    return G::encode(G::multiply(G::decode(item.in.base), item.in.scalar.decode()));
  }
};

template <class G>
struct MultiplyFixed : Primitive {
  using Input = Bytes32;
  using Output = typename G::Bytes;
  using Base = Output;

  struct Table : G::Fixed {
    static constexpr int jobs = 1;
  };

  static void fill(Table& table, const Base& base, int /*job*/) { table.fill(G::decode(base)); }

  static Output run(const Item<MultiplyFixed>& item) {
    return G::encode(item.table().multiply(item.in.decode()));
  }
};

}  // namespace gapsbench::baselines
