// Declares the part of GmSSL's C interface that the adapter calls. Versions 3.1 and 3.2 differ in
// their names, and in how many Words a number has: eight in 3.1, each half used, and four in 3.2.
#pragma once

#include "common/symbols.hpp"
#include "gapsbench/base/byte_span.hpp"

namespace gapsbench::baselines::gmssl {

template <int Words>
struct Api {
  static constexpr bool z256 = Words == 4;

  template <int Count>
  struct Numbers {
    u64 word[Count][Words];
  };
  using Number = Numbers<1>;
  using Point = Numbers<3>;
  using TwistPoint = Numbers<6>;
  using Fq12 = Numbers<12>;

  // The secret is a number in a master key, and a point in a user's key.
  template <class Public, class Secret>
  struct Key {
    Public master_public;
    Secret secret;
  };

  struct Signature {
    Number h;
    Point s;
  };

  struct Sm3Context {
    u64 state[16];
  };

  static Symbol named(const char* old_name, const char* new_name = nullptr) {
    if (!z256) return required(std::string("sm9_") + old_name);
    return required(std::string("sm9_z256_") + (new_name != nullptr ? new_name : old_name));
  }

  template <class P>
  struct Curve {
    std::string prefix;
    const char* addition;

    Symbol get(const char* name) const { return named((prefix + name).c_str()); }

    int (*from_octets)(P*, const u8*) = get("from_uncompressed_octets");
    int (*to_octets)(const P*, u8*) = get("to_uncompressed_octets");
    void (*add)(P*, const P*, const P*) = get(addition);
    void (*mul)(P*, const Number*, const P*) = get("mul");
    void (*mul_generator)(P*, const Number*) = get("mul_generator");
  };

  Curve<Point> g1{"point_", "add"};
  Curve<TwistPoint> g2{"twist_point_", "add_full"};

  void (*number_from_bytes)(Number*, const u8*) = named("bn_from_bytes", "from_bytes");
  void (*number_to_bytes)(const Number*, u8*) = named("bn_to_bytes", "to_bytes");
  void (*fn_mul)(Number*, const Number*, const Number*) = named("fn_mul", "modn_mul");
  void (*fn_inv)(Number*, const Number*) = named("fn_inv", "modn_inv");
  int (*fq12_from_bytes)(Fq12*, const u8*) = z256 ? named("fp12_from_bytes") : Symbol{};
  void (*fq12_to_bytes)(const Fq12*, u8*) = named("fp12_to_bytes");
  void (*fq12_mul)(Fq12*, const Fq12*, const Fq12*) = named("fp12_mul");
  void (*fq12_pow)(Fq12*, const Fq12*, const Number*) = named("fp12_pow");
  void (*pairing)(Fq12*, const TwistPoint*, const Point*) = named("pairing");

  void (*sm3_init)(Sm3Context*) = required("sm3_init");
  void (*sm3_update)(Sm3Context*, const u8*, std::size_t) = required("sm3_update");

  // The schemes return 1 on success. A given build of GmSSL may lack any of them.
  template <class Public, class Secret>
  using Extract = int (*)(Key<Public, Number>*, const u8*, std::size_t, Key<Public, Secret>*);

  Extract<TwistPoint, Point> sign_keygen = optional("sm9_sign_master_key_extract_key");
  Extract<Point, TwistPoint> enc_keygen = optional("sm9_enc_master_key_extract_key");
  Extract<Point, TwistPoint> exch_keygen = optional("sm9_exch_master_key_extract_key");
  int (*sign)(const Key<TwistPoint, Point>*, const Sm3Context*,
              Signature*) = optional("sm9_do_sign");
  int (*verify)(const Key<TwistPoint, Number>*, const u8*, std::size_t, const Sm3Context*,
                const Signature*) = optional("sm9_do_verify");
  int (*encap)(const Key<Point, Number>*, const u8*, std::size_t, std::size_t, u8*,
               Point*) = optional("sm9_kem_encrypt");
  int (*decap)(const Key<Point, TwistPoint>*, const u8*, std::size_t, const Point*, std::size_t,
               u8*) = optional("sm9_kem_decrypt");
  int (*exch_message)(const Key<Point, Number>*, const u8*, std::size_t, Point*,
                      Number*) = optional("sm9_exch_step_1A");

  static const Api& get() {
    static const Api api;
    return api;
  }
};

}  // namespace gapsbench::baselines::gmssl
