// Gives MCL the interface of common/library.hpp.
//
// The parameter Tower converts between our bytes and MCL's fields. Its read_coordinate and
// coordinate convert a coordinate of a point on the twist (x is 0, y is 1), and its
// read_coefficient and coefficient convert a coefficient of an element of Fq12.
#pragma once

#include "common/library.hpp"
#include "common/window_table.hpp"
#include "mcl/api.hpp"

namespace gapsbench::baselines::mcl {

// A group of Jacobian points over the extension of Fq of this degree.
template <class Tower, int Degree>
struct Curve {
  using Value = Numbers<3 * Degree>;
  using Bytes = std::conditional_t<Degree == 1, G1Bytes, G2Bytes>;
  using Fixed = WindowTable<Curve>;

  static const CurveApi& functions() { return Degree == 1 ? api().g1 : api().g2; }

  static Value decode(const Bytes& in) {
    Value p{};
    if constexpr (Degree == 1) {
      read(p.at(0), in.x);
      read(p.at(1), in.y);
    } else {
      Tower::read_coordinate(p, 0, in.x);
      Tower::read_coordinate(p, 1, in.y);
    }
    api().fq_set(p.at(2 * Degree), 1);
    return p;
  }

  static bool decode_checked(const Bytes& in, Value& p) {
    p = decode(in);
    return functions().is_valid(p.word) != 0;
  }

  static Bytes encode(Value p) {
    normalize(p);
    if constexpr (Degree == 1) {
      return {to_bytes(p.at(0)), to_bytes(p.at(1))};
    } else {
      return {Tower::coordinate(p, 0), Tower::coordinate(p, 1)};
    }
  }

  static void normalize(Value& p) { functions().normalize(p.word, p.word); }
  static void add(Value& p, const Value& q) { functions().add(p.word, p.word, q.word); }
  static void twice(Value& p) { functions().dbl(p.word, p.word); }

  static Value multiply(const Value& p, const U256& k) {
    Value r;
    functions().mul(r.word, p.word, scalar(k).word);
    return r;
  }
};

// The index at which the coefficient of W^k starts in MCL's 1-2-6-12 tower.
constexpr int place_of(int k) { return 6 * (k % 2) + 2 * (k / 2); }

template <class Tower>
struct Library {
  static constexpr bool precomputes = true;
  using G1 = Curve<Tower, 1>;
  using G2 = Curve<Tower, 2>;

  struct Gt {
    using Value = Numbers<12>;
    using Bytes = GtBytes;
    using Fixed = WindowTable<Gt>;

    static Value decode(const Bytes& in) {
      Value f;
      for (int k = 0; k < 6; ++k) Tower::read_coefficient(f, k, in.*coefficient[k]);
      return f;
    }

    static Bytes encode(const Value& f) {
      Bytes out;
      for (int k = 0; k < 6; ++k) out.*coefficient[k] = Tower::coefficient(f, k);
      return out;
    }

    static void normalize(Value& /*f*/) {}
    static void add(Value& f, const Value& g) { api().gt_mul(f.word, f.word, g.word); }
    static void twice(Value& f) { add(f, f); }

    static Value multiply(const Value& f, const U256& k) {
      Value r;
      api().gt_pow(r.word, f.word, scalar(k).word);
      return r;
    }
  };

  static typename Gt::Value pairing(const typename G1::Value& p, const typename G2::Value& q) {
    typename Gt::Value f;
    api().pairing(f.word, p.word, q.word);
    return f;
  }

  static U256 quotient(const U256& a, const U256& b) {
    Numbers<1> r;
    api().fr_div(r.word, scalar(a).word, scalar(b).word);
    U256 value{};
    api().fr_write(&value, sizeof value, r.word);
    return value;
  }
};

}  // namespace gapsbench::baselines::mcl
