// The adapter for RELIC on its curve SM9_P256. With the schemes and the precomputation of GAPS,
// this is the paper's own CPU engine.

#include <stdexcept>

#include "common/sm9.hpp"

#if __has_include(<gmp.h>)
#include <gmp.h>  // RELIC may include it too, and it must not be inside extern "C".
#endif
extern "C" {
#include <relic.h>
}

#if FP_PRIME != 256
#error "SM9_P256 needs a RELIC whose FP_PRIME is 256"
#elif defined(FP_QNRES)
#error "SM9_P256 needs a RELIC with FP_QNRES off"
#elif ALLOC != AUTO
#error "the adapter needs a RELIC whose ALLOC is AUTO"
#elif !defined(WITH_PC)
#error "this RELIC was built without its pairing module, PC"
#endif

namespace gapsbench::baselines {
namespace {

struct Integer {
  bn_t n;

  explicit Integer(const U256& value) {
    bn_new(n);
    bn_read_bin(n, bytes_of(Bytes32::encode(value)).data, sizeof value);
  }
};

void read(fp_t x, const Bytes32& in) { fp_read_bin(x, bytes_of(in).data, sizeof in); }

void read(fp2_t x, const Fq2Bytes& in) {
  read(x[0], in.c0);
  read(x[1], in.c1);
}

void write(Bytes32& out, fp_t x) { fp_write_bin(reinterpret_cast<u8*>(&out), sizeof out, x); }

void write(Fq2Bytes& out, fp2_t x) {
  write(out.c0, x[0]);
  write(out.c1, x[1]);
}

// Casts const away, since older versions of RELIC declare no operand const.
template <class T>
auto* operand(const T& value) {
  return const_cast<T&>(value).v;
}

struct Ep {
  using Point = ep_t;
  using Bytes = G1Bytes;
  static constexpr int table_size = RLC_G1_TABLE;
  static void set_z(ep_t p) { fp_set_dig(p->z, 1); }
  static void normalize(ep_t p) { g1_norm(p, p); }
  static void add(ep_t p, ep_t q) { g1_add(p, p, q); }
  static void twice(ep_t p) { g1_dbl(p, p); }
  static void multiply(ep_t r, ep_t p, bn_t k) { g1_mul(r, p, k); }
  static void prepare(ep_t* table, ep_t p) { g1_mul_pre(table, p); }
  static void look_up(ep_t r, ep_t* table, bn_t k) { g1_mul_fix(r, table, k); }
};

struct Ep2 {
  using Point = ep2_t;
  using Bytes = G2Bytes;
  static constexpr int table_size = RLC_G2_TABLE;
  static void set_z(ep2_t p) { fp2_set_dig(p->z, 1); }
  static void normalize(ep2_t p) { g2_norm(p, p); }
  static void add(ep2_t p, ep2_t q) { g2_add(p, p, q); }
  static void twice(ep2_t p) { g2_dbl(p, p); }
  static void multiply(ep2_t r, ep2_t p, bn_t k) { g2_mul(r, p, k); }
  static void prepare(ep2_t* table, ep2_t p) { g2_mul_pre(table, p); }
  static void look_up(ep2_t r, ep2_t* table, bn_t k) { g2_mul_fix(r, table, k); }
};

template <class E>
struct Curve {
  using Bytes = typename E::Bytes;

  struct Value {
    typename E::Point v;
  };

  static Value decode(const Bytes& in) {
    Value p;
    read(p.v->x, in.x);
    read(p.v->y, in.y);
    E::set_z(p.v);
    p.v->coord = BASIC;
    return p;
  }

  static bool decode_checked(const Bytes& in, Value& p) {
    p = decode(in);
    return ep_on_curve(p.v) != 0;
  }

  static Bytes encode(Value p) {
    normalize(p);
    Bytes out;
    write(out.x, p.v->x);
    write(out.y, p.v->y);
    return out;
  }

  static void normalize(Value& p) { E::normalize(p.v); }
  static void add(Value& p, const Value& q) { E::add(p.v, operand(q)); }
  static void twice(Value& p) { E::twice(p.v); }

  static Value multiply(Value p, const U256& k) {
    normalize(p);
    Value r;
    E::multiply(r.v, p.v, Integer(k).n);
    return r;
  }

  struct Fixed {
    typename E::Point v[E::table_size];

    void fill(const Value& p) { E::prepare(v, operand(p)); }

    Value multiply(const U256& k) const {
      Value r;
      E::look_up(r.v, operand(*this), Integer(k).n);
      return r;
    }
  };
};

struct Relic {
  static constexpr bool precomputes = true;
  using G1 = Curve<Ep>;
  using G2 = Curve<Ep2>;

  // RELIC has the same 1-2-6-12 tower as we do: v[i][j] is the coefficient of w^(i + 2j).
  struct Gt {
    using Bytes = GtBytes;
    using Fixed = WindowTable<Gt>;

    struct Value {
      fp12_t v;
    };

    static Value decode(const Bytes& in) {
      Value f;
      for (int k = 0; k < 6; ++k) read(f.v[k % 2][k / 2], in.*coefficient[k]);
      return f;
    }

    static Bytes encode(const Value& f) {
      Bytes out;
      for (int k = 0; k < 6; ++k) write(out.*coefficient[k], operand(f)[k % 2][k / 2]);
      return out;
    }

    static void normalize(Value& /*f*/) {}
    static void add(Value& f, const Value& g) { gt_mul(f.v, f.v, operand(g)); }
    static void twice(Value& f) { gt_sqr(f.v, f.v); }

    static Value multiply(const Value& f, const U256& k) {
      Value r;
      gt_exp(r.v, operand(f), Integer(k).n);
      return r;
    }
  };

  static Gt::Value pairing(const G1::Value& p, const G2::Value& q) {
    Gt::Value f;
    pc_map(f.v, operand(p), operand(q));
    return f;
  }

  static U256 quotient(const U256& a, const U256& b) {
    Integer order(sm9::N::value);
    Integer r(b);
    bn_mod_inv(r.n, r.n, order.n);
    bn_mul(r.n, r.n, Integer(a).n);
    bn_mod(r.n, r.n, order.n);
    Bytes32 out;
    bn_write_bin(reinterpret_cast<u8*>(&out), sizeof out, r.n);
    return out.decode();
  }
};

// Sets RELIC up for the calling thread. If RELIC was built with MULTI, each thread has a context of
// its own.
void enter_thread() {
  if (core_get() != nullptr || core_init() != RLC_OK) return;
  ep_param_set(SM9_P256);
  ep2_curve_set_twist(RLC_EP_MTYPE);
}

// Describes the build from relic_conf.h, the header in which RELIC records its configuration.
LibraryBuild build() {
#if ARITH == EASY
  const std::string arithmetic = "portable";
#elif ARITH == GMP
  const std::string arithmetic = "GMP";
#elif ARITH == GMP_SEC
  const std::string arithmetic = "constant-time GMP";
#else
  // The header gives no number to the other back ends, so ARITH expands to the name of one.
#define GB_QUOTE(text) #text
#define GB_EXPAND_AND_QUOTE(macro) GB_QUOTE(macro)
  const std::string arithmetic = GB_EXPAND_AND_QUOTE(ARITH);
#endif
#ifdef CHECK
  const std::string checks = "on";
#else
  const std::string checks = "off";
#endif
  return {arithmetic, "It was built with " + arithmetic + " arithmetic, CHECK " + checks +
                          ", and the methods " FP_METHD " for the field, " FPX_METHD
                          " for its extensions, " EP_METHD " for points and " PP_METHD
                          " for the pairing; it does not record its compiler's options."};
}

}  // namespace

Registry make_registry() {
  enter_thread();
  if (core_get() == nullptr || err_get_code() != RLC_OK || ep_param_get() != SM9_P256) {
    throw std::runtime_error("it cannot set up the curve SM9_P256");
  }
  Registry registry(RLC_VERSION, build(), enter_thread);
#ifndef MULTI
  registry.add_info("one_thread",
                    "it was built without MULTI, so its threads would share one context");
#endif
  register_sm9<Relic>(registry);
  return registry;
}

}  // namespace gapsbench::baselines
