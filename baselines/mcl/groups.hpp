// Gives MCL the interfaces of common/library.hpp and common/curve_operations.hpp.
//
// The parameter Tower converts between our bytes and MCL's fields. It has the types of
// common/records.hpp and a gt_order. Its read_coordinate and coordinate convert a coordinate of a
// point on the twist (x is 0, y is 1), and its read_coefficient and coefficient convert the
// coefficient of w^k in an element of Fq12.
#pragma once

#include <vector>

#include "common/window_table.hpp"
#include "mcl/api.hpp"

namespace gapsbench::baselines::mcl {

// A group of Jacobian points over the extension of Fq of this degree.
template <class Tower, int Degree>
struct Curve {
  using Value = Numbers<3 * Degree>;
  using Bytes = std::conditional_t<Degree == 1, typename Tower::G1Bytes, typename Tower::G2Bytes>;
  using FqBytes = typename Tower::FqBytes;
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
    return is_member(p);
  }

  static bool is_member(const Value& p) { return functions().is_valid(p.word) != 0; }

  static Bytes encode(Value p) {
    normalize(p);
    if constexpr (Degree == 1) {
      return {to_bytes<FqBytes>(p.at(0)), to_bytes<FqBytes>(p.at(1))};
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

// Lays the values out as an array of MCL's, without the room that Numbers may leave unused.
template <int Count>
std::vector<u64> packed(const std::vector<Numbers<Count>>& values) {
  std::vector<u64> words;
  for (const auto& value : values) words.insert(words.end(), value.at(0), value.at(Count));
  return words;
}

template <class Tower>
struct Library {
  static constexpr bool precomputes = true;
  using G1 = Curve<Tower, 1>;
  using G2 = Curve<Tower, 2>;

  struct Fq {
    using Value = Numbers<1>;
    using Bytes = typename Tower::FqBytes;

    static Value decode(const Bytes& in) {
      Value x;
      read(x.word, in);
      return x;
    }

    static Bytes encode(const Value& x) { return to_bytes<Bytes>(x.word); }
    static void multiply_by(Value& x, const Value& y) { api().fq_mul(x.word, x.word, y.word); }
  };

  struct Gt {
    using Value = Numbers<12>;
    using Bytes = typename Tower::GtBytes;
    using Fixed = WindowTable<Gt>;
    using Coefficients = std::array<typename Tower::Fq2Bytes, 6>;

    static Value decode(const Bytes& in) {
      const auto listed = std::bit_cast<Coefficients>(in);
      Value f;
      for (int i = 0; i < 6; ++i) Tower::read_coefficient(f, Tower::gt_order[i], listed[i]);
      return f;
    }

    static Bytes encode(const Value& f) {
      Coefficients listed;
      for (int i = 0; i < 6; ++i) listed[i] = Tower::coefficient(f, Tower::gt_order[i]);
      return std::bit_cast<Bytes>(listed);
    }

    static bool is_member(const Value& f) { return api().gt_is_valid(f.word) != 0; }
    static bool is_one(const Value& f) { return api().gt_is_one(f.word) != 0; }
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

  static typename Gt::Value miller_loop(const typename G1::Value& p, const typename G2::Value& q) {
    typename Gt::Value f;
    api().miller_loop(f.word, p.word, q.word);
    return f;
  }

  static typename Gt::Value miller_product(const std::vector<typename G1::Value>& ps,
                                           const std::vector<typename G2::Value>& qs) {
    typename Gt::Value f;
    api().miller_product(f.word, packed(ps).data(), packed(qs).data(), ps.size());
    return f;
  }

  static typename Gt::Value final_exponentiation(const typename Gt::Value& f) {
    typename Gt::Value r;
    api().final_exp(r.word, f.word);
    return r;
  }

  class Lines {
   public:
    void fill(const typename G2::Value& q) {
      if (api().words_of_lines() > std::ssize(lines_.word))
        throw std::length_error("too many lines");
      api().precompute_lines(lines_.word, q.word);
    }

    typename Gt::Value miller_loop(const typename G1::Value& p) const {
      typename Gt::Value f;
      api().miller_loop_with_lines(f.word, p.word, lines_.word);
      return f;
    }

   private:
    Numbers<6 * 128> lines_;  // Room for 128 elements of Fq6.
  };

  static U256 quotient(const U256& a, const U256& b) {
    Numbers<1> r;
    api().fr_div(r.word, scalar(a).word, scalar(b).word);
    U256 value{};
    api().fr_write(&value, sizeof value, r.word);
    return value;
  }
};

}  // namespace gapsbench::baselines::mcl
