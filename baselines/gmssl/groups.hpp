// Gives GmSSL the interface of common/library.hpp.
#pragma once

#include <cstring>

#include "common/library.hpp"
#include "gmssl/api.hpp"

namespace gapsbench::baselines::gmssl {

template <int Words>
struct Library {
  using Api = gmssl::Api<Words>;
  using Number = typename Api::Number;
  static constexpr bool precomputes = false;

  static Number number(const Bytes32& bytes) {
    Number n;
    Api::get().number_from_bytes(&n, bytes_of(bytes).data);
    return n;
  }

  static Number number(const U256& k) { return number(Bytes32::encode(k)); }

  static Bytes32 bytes(const Number& n) {
    Bytes32 out;
    Api::get().number_to_bytes(&n, reinterpret_cast<u8*>(&out));
    return out;
  }

  template <class Point, class Ours, auto Functions>
  struct Curve {
    using Value = Point;
    using Bytes = Ours;

    static const auto& functions() { return Api::get().*Functions; }

    static bool decode_checked(const Bytes& in, Value& p) {
      u8 octets[1 + sizeof in] = {4};
      std::memcpy(octets + 1, &in, sizeof in);
      return functions().from_octets(&p, octets) == 1;
    }

    static Value decode(const Bytes& in) {
      Value p;
      decode_checked(in, p);
      return p;
    }

    static Bytes encode(const Value& p) {
      u8 octets[1 + sizeof(Bytes)];
      functions().to_octets(&p, octets);
      Bytes out;
      std::memcpy(static_cast<void*>(&out), octets + 1, sizeof out);
      return out;
    }

    static void add(Value& p, const Value& q) { functions().add(&p, &p, &q); }

    static Value multiply(const Value& p, const U256& k) {
      const Number n = number(k);
      Value r;
      functions().mul(&r, &n, &p);
      return r;
    }

    // GmSSL has a table only for the generator. Any other base takes the variable-base method.
    struct Fixed {
      Value base;
      bool is_generator;

      void fill(const Value& p) {
        const Value known = generator<Curve>();
        base = p;
        is_generator = std::memcmp(&p, &known, sizeof p) == 0;
      }

      Value multiply(const U256& k) const {
        if (!is_generator) return Curve::multiply(base, k);
        const Number n = number(k);
        Value r;
        functions().mul_generator(&r, &n);
        return r;
      }
    };
  };

  using G1 = Curve<typename Api::Point, G1Bytes, &Api::g1>;
  using G2 = Curve<typename Api::TwistPoint, G2Bytes, &Api::g2>;

  struct Gt {
    using Value = typename Api::Fq12;
    using Bytes = GtBytes;

    static Value decode(const Bytes& in) {
      Value f;
      if constexpr (Api::z256) {
        Api::get().fq12_from_bytes(&f, bytes_of(in).data);
      } else {  // Version 3.1 has no such function, and no Montgomery form.
        for (int i = 0; i < 12; ++i) {
          const Number n = number(reinterpret_cast<const Bytes32*>(&in)[11 - i]);
          std::memcpy(f.word[i], &n, sizeof n);
        }
      }
      return f;
    }

    static Bytes encode(const Value& f) {
      Bytes out;
      Api::get().fq12_to_bytes(&f, reinterpret_cast<u8*>(&out));
      return out;
    }

    static void add(Value& f, const Value& g) { Api::get().fq12_mul(&f, &f, &g); }

    static Value multiply(const Value& f, const U256& k) {
      const Number n = number(k);
      Value r;
      Api::get().fq12_pow(&r, &f, &n);
      return r;
    }

    struct Fixed {
      Value base;

      void fill(const Value& f) { base = f; }
      Value multiply(const U256& k) const { return Gt::multiply(base, k); }
    };
  };

  static typename Gt::Value pairing(const typename G1::Value& p, const typename G2::Value& q) {
    typename Gt::Value f;
    Api::get().pairing(&f, &q, &p);
    return f;
  }

  static U256 quotient(const U256& a, const U256& b) {
    const Number above = number(a);
    Number n = number(b);
    Api::get().fn_inv(&n, &n);
    Api::get().fn_mul(&n, &n, &above);
    return bytes(n).decode();
  }
};

}  // namespace gapsbench::baselines::gmssl
