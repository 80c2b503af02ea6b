// Keeps an OpenSSL key object for each thread and curve, and converts between our records and
// OpenSSL's objects.
#pragma once

#include <array>
#include <cstring>

#include "gapsbench/base/bytes.hpp"
#include "openssl/api.hpp"

namespace gapsbench::baselines::openssl {

struct Point {
  Bytes32 x, y;
};

inline Owned number(const Bytes32& bytes) {
  return {api().BN_bin2bn(&bytes, sizeof bytes, nullptr), api().BN_free};
}

inline Owned signature_of(const Bytes32& r, const Bytes32& s) {
  Owned signature(api().ECDSA_SIG_new(), api().ECDSA_SIG_free);
  api().ECDSA_SIG_set0(signature.get(), number(r).release(), number(s).release());
  return signature;
}

// Creating a key object costs more than a P-256 signature, so a thread keeps one, and each item
// only changes its numbers.
template <int Nid>
class Curve {
 public:
  static Curve& for_this_thread() {
    thread_local Curve own;
    return own;
  }

  Object key() const { return key_.get(); }
  bool set_private(const Bytes32& d) const {
    return api().EC_KEY_set_private_key(key(), number(d).get()) == 1;
  }

  // Returns false if OpenSSL finds that p is not on the curve.
  bool set_public(const Point& p) const {
    const Owned point = decode(p);
    return point && api().EC_KEY_set_public_key(key(), point.get()) == 1;
  }

  // Returns [scalar]p. If p is `known` and is the generator, this takes OpenSSL's fixed-base path,
  // which has a table only on some curves.
  Point multiply(const Point& p, const Bytes32& scalar, bool known) const {
    const Owned point = decode(p);
    const Owned k = number(scalar);
    const Owned product(api().EC_POINT_new(group()), api().EC_POINT_free);
    if (!point) return {};
    const bool tabled =
        known && api().EC_POINT_cmp(group(), point.get(), api().EC_GROUP_get0_generator(group()),
                                    bn_context_.get()) == 0;
    api().EC_POINT_mul(group(), product.get(), tabled ? k.get() : nullptr,
                       tabled ? nullptr : point.get(), tabled ? nullptr : k.get(),
                       bn_context_.get());
    Octets octets{};
    api().EC_POINT_point2oct(group(), product.get(), uncompressed, octets.data(), octets.size(),
                             bn_context_.get());
    Point result;
    std::memcpy(static_cast<void*>(&result), &octets[1], sizeof result);
    return result;
  }

 private:
  using Octets = std::array<u8, 1 + sizeof(Point)>;

  Object group() const { return api().EC_KEY_get0_group(key()); }

  // Returns null for a point that is not on the curve, and for infinity.
  Owned decode(const Point& p) const {
    Octets octets{uncompressed};
    std::memcpy(&octets[1], &p, sizeof p);
    Owned point(api().EC_POINT_new(group()), api().EC_POINT_free);
    if (api().EC_POINT_oct2point(group(), point.get(), octets.data(), octets.size(),
                                 bn_context_.get()) != 1) {
      point.reset();
    }
    return point;
  }

  Owned key_{api().EC_KEY_new_by_curve_name(Nid), api().EC_KEY_free};
  Owned bn_context_{api().BN_CTX_new(), api().BN_CTX_free};
};

}  // namespace gapsbench::baselines::openssl
