// The adapter for blst, whose only curve is BLS12-381.

#include <algorithm>
#include <vector>

#include "blst/api.hpp"
#include "blst/build.hpp"
#include "common/curve_operations.hpp"
#include "common/records.hpp"
#include "common/window_table.hpp"

namespace gapsbench::baselines {
namespace blst {
namespace {

using Encoded = Records<48>;

Fq read(const Encoded::FqBytes& in) {
  Fq x;
  api().fq_read(&x, in.data());
  return x;
}

Encoded::FqBytes to_bytes(const Fq& x) {
  Encoded::FqBytes out;
  api().fq_write(out.data(), &x);
  return out;
}

Fq2 read(const Encoded::Fq2Bytes& in) { return {read(in.c0), read(in.c1)}; }
Encoded::Fq2Bytes to_bytes(const Fq2& x) { return {to_bytes(x[1]), to_bytes(x[0])}; }

template <class F, class PointBytes, CurveApi<F> Api::* Functions>
struct Curve {
  using Value = Point<F>;
  using Bytes = PointBytes;
  using Fixed = WindowTable<Curve>;

  static const CurveApi<F>& functions() { return api().*Functions; }

  static Value decode(const Bytes& in) {
    Value p{read(in.x), read(in.y), {}};
    functions().from_affine(&p, &p);
    return p;
  }

  static Bytes encode(Value p) {
    normalize(p);
    return {to_bytes(p.x), to_bytes(p.y)};
  }

  // p must be normalized.
  static bool is_member(const Value& p) {
    return functions().is_on_curve(&p) && functions().is_in_group(&p);
  }

  static void normalize(Value& p) {
    functions().to_affine(&p, &p);
    functions().from_affine(&p, &p);
  }

  // q must be normalized, as the entries of a WindowTable are.
  static void add(Value& p, const Value& q) { functions().add_affine(&p, &p, &q); }
  static void twice(Value& p) { functions().twice(&p, &p); }

  static Value multiply(const Value& p, const U256& k) {
    constexpr std::size_t order_bits = 255;
    Value r;
    functions().multiply(&r, &p, &k, order_bits);
    return r;
  }
};

template <class T>
std::vector<const T*> addresses(const std::vector<T>& values) {
  std::vector<const T*> all(values.size());
  std::ranges::transform(values, all.begin(), [](const T& value) { return &value; });
  return all;
}

// The points that the pairing's functions take must be normalized, as decoded ones are.
struct Library {
  using G1 = Curve<blst::Fq, Encoded::G1Bytes, &Api::g1>;
  using G2 = Curve<Fq2, Encoded::G2Bytes, &Api::g2>;

  struct Fq {
    using Value = blst::Fq;
    using Bytes = Encoded::FqBytes;

    static Value decode(const Bytes& in) { return read(in); }
    static Bytes encode(const Value& x) { return to_bytes(x); }
    static void multiply_by(Value& x, const Value& y) { api().fq_mul(&x, &x, &y); }
  };

  struct Gt {
    using Value = Fq12;
    using Bytes = Encoded::GtBytes;

    static Value decode(const Bytes& in) {
      Value f;
      for (int i = 0; i < 6; ++i) f[over_fq6[i] % 2][over_fq6[i] / 2] = read(in[i]);
      return f;
    }

    static Bytes encode(const Value& f) {
      Bytes out;
      for (int i = 0; i < 6; ++i) out[i] = to_bytes(f[over_fq6[i] % 2][over_fq6[i] / 2]);
      return out;
    }

    static bool is_member(const Value& f) { return api().is_in_gt(&f); }
    static bool is_one(const Value& f) { return api().is_one(&f); }
  };

  class Lines {
   public:
    void fill(const G2::Value& q) { api().precompute_lines(lines_, &q); }

    Fq12 miller_loop(const G1::Value& p) const {
      Fq12 f;
      api().miller_loop_lines(&f, lines_, &p);
      return f;
    }

   private:
    Fq6 lines_[68];
  };

  static Fq12 miller_loop(const G1::Value& p, const G2::Value& q) {
    Fq12 f;
    api().miller_loop(&f, &q, &p);
    return f;
  }

  static Fq12 miller_product(const std::vector<G1::Value>& ps, const std::vector<G2::Value>& qs) {
    Fq12 f;
    api().miller_product(&f, addresses(qs).data(), addresses(ps).data(), ps.size());
    return f;
  }

  static Fq12 final_exponentiation(const Fq12& f) {
    Fq12 r;
    api().final_exp(&r, &f);
    return r;
  }

  static Fq12 pairing(const G1::Value& p, const G2::Value& q) {
    return final_exponentiation(miller_loop(p, q));
  }
};

}  // namespace
}  // namespace blst

Registry make_registry() {
  blst::api();
  Registry registry("", blst::build());
  registry.add_info("note", "It reports no version. Its g1.mul and g2.mul take constant time.");
  registry.add_info("pairing_power", bls12_pairing_power);
  register_curve<blst::Library>(registry, "bls12_381.");
  return registry;
}

}  // namespace gapsbench::baselines
