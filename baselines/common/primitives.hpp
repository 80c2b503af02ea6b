// Wraps a library's pairing and scalar multiplications as operations.
#pragma once

#include "common/library.hpp"
#include "gapsbench/launch/operation.hpp"

namespace gapsbench::baselines {

template <class L>
struct Pairing : Primitive {
  using Output = GtBytes;

  struct Input {
    G1Bytes p;
    G2Bytes q;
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
