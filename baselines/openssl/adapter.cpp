// The adapter for OpenSSL 3's point multiplication and ECDSA on P-256 and SM2's curve, and for its
// SM2 signature.

#include "common/registry.hpp"
#include "gapsbench/operations/ec/records.hpp"
#include "openssl/build.hpp"
#include "openssl/curve.hpp"

namespace gapsbench::baselines {
namespace openssl {
namespace {

using Records = ec::Records<Point>;
constexpr std::size_t der_bytes = 72;  // The largest size of a signature in DER.

template <int Nid>
struct Multiply : Primitive {
  using Output = Point;

  struct Input {
    Point point;
    Bytes32 scalar;
  };

  static Output run(const Item<Multiply>& item) {
    return Curve<Nid>::for_this_thread().multiply(item.in.point, item.in.scalar, false);
  }
};

template <int Nid>
struct MultiplyFixed : Primitive {
  using Input = Bytes32;
  using Output = Point;
  using Base = Point;

  static Output run(const Item<MultiplyFixed>& item) {
    return Curve<Nid>::for_this_thread().multiply(item.base(), item.in, true);
  }
};

// Writes a signature to the output, and frees it. If `made` is null, the status stays `unwritten`.
void write(Object made, Records::SignResult& out) {
  const Owned signature(made, api().ECDSA_SIG_free);
  if (!signature) return;
  Object r = nullptr;
  Object s = nullptr;
  api().ECDSA_SIG_get0(made, &r, &s);
  api().BN_bn2binpad(r, &out.r, sizeof out.r);
  api().BN_bn2binpad(s, &out.s, sizeof out.s);
  out.status = Status::ok;
}

u32 valid_flag(bool valid) {
  if (!valid) api().ERR_clear_error();
  return valid ? 1 : 0;
}

template <int Nid>
struct EcdsaSign : Scheme {
  using Input = Records::SignDigest;
  using Output = Records::SignResult;

  static void step(Index<0> /*only*/, const Item<EcdsaSign>& item) {
    const auto& curve = Curve<Nid>::for_this_thread();
    if (!curve.set_private(item.in.key)) return;
    write(api().ECDSA_do_sign(&item.in.digest, sizeof item.in.digest, curve.key()), item.out);
  }
};

template <int Nid>
struct EcdsaVerify : Primitive {
  using Input = Records::VerifyDigest;
  using Output = u32;

  static Output run(const Item<EcdsaVerify>& item) {
    const auto& curve = Curve<Nid>::for_this_thread();
    const Input& in = item.in;
    return valid_flag(curve.set_public(in.public_key) &&
                      api().ECDSA_do_verify(&in.digest, sizeof in.digest,
                                            signature_of(in.r, in.s).get(), curve.key()) == 1);
  }
};

// Starts an SM2 signature or verification, which only the EVP interface has. Returns null if
// OpenSSL refuses the key or the identity.
Owned sm2_context(decltype(Api::EVP_DigestSignInit) start, ByteSpan id) {
  const Owned key(api().EVP_PKEY_new(), api().EVP_PKEY_free);
  Owned context(api().EVP_MD_CTX_new(), api().EVP_MD_CTX_free);
  Object inner = nullptr;
  if (api().EVP_PKEY_set1_EC_KEY(key.get(), Curve<nid_sm2>::for_this_thread().key()) != 1 ||
      start(context.get(), &inner, api().EVP_get_digestbyname("SM3"), nullptr, key.get()) != 1 ||
      api().EVP_PKEY_CTX_set1_id(inner, id.data, static_cast<int>(id.size)) != 1) {
    context.reset();
  }
  return context;
}

struct Sm2Sign : Scheme {
  using Input = Records::SignMessage;
  using Output = Records::SignResult;

  static void step(Index<0> /*only*/, const Item<Sm2Sign>& item) {
    const auto& curve = Curve<nid_sm2>::for_this_thread();
    if (!curve.set_private(item.in.key) || !curve.set_public(item.in.public_key)) return;
    const Owned context = sm2_context(api().EVP_DigestSignInit, item.variable_input(0));
    const ByteSpan message = item.variable_input(1);
    u8 der[der_bytes];
    std::size_t size = sizeof der;
    if (context &&
        api().EVP_DigestSign(context.get(), der, &size, message.data, message.size) == 1) {
      const u8* read = der;
      write(api().d2i_ECDSA_SIG(nullptr, &read, static_cast<long>(size)), item.out);
    }
  }
};

struct Sm2Verify : Scheme {
  using Input = Records::VerifyMessage;
  using Output = Records::VerifyResult;

  static void step(Index<0> /*only*/, const Item<Sm2Verify>& item) {
    item.out = {Status::ok, valid_flag(is_valid(item))};
  }

  static bool is_valid(const Item<Sm2Verify>& item) {
    if (!Curve<nid_sm2>::for_this_thread().set_public(item.in.public_key)) return false;
    const Owned context = sm2_context(api().EVP_DigestVerifyInit, item.variable_input(0));
    const ByteSpan message = item.variable_input(1);
    u8 der[der_bytes];
    u8* end = der;
    const int size = api().i2d_ECDSA_SIG(signature_of(item.in.r, item.in.s).get(), &end);
    return context &&
           api().EVP_DigestVerify(context.get(), der, size, message.data, message.size) == 1;
  }
};

}  // namespace
}  // namespace openssl

Registry make_registry() {
  using namespace openssl;
  Registry registry(version(), build());
  registry.add<Multiply<nid_p256>>("p256.mul", true);
  registry.add<MultiplyFixed<nid_p256>>("p256.mul_fixed", true);
  registry.add<EcdsaSign<nid_p256>>("ecdsa_p256.sign", true);
  registry.add<EcdsaVerify<nid_p256>>("ecdsa_p256.verify", true);
  if (Curve<nid_sm2>::for_this_thread().key() != nullptr) {  // Some distributions leave SM2 out.
    registry.add<Multiply<nid_sm2>>("sm2.mul", true);
    registry.add<MultiplyFixed<nid_sm2>>("sm2.mul_fixed", true);
    registry.add<EcdsaSign<nid_sm2>>("ecdsa_sm2.sign", true);
    registry.add<EcdsaVerify<nid_sm2>>("ecdsa_sm2.verify", true);
    registry.add<Sm2Sign>("sm2.sign", true);
    registry.add<Sm2Verify>("sm2.verify", true);
  }
  registry.add_info("own_nonces");
  registry.add_info("note",
                    "It draws its own nonces. Each item's key is loaded inside the timing.");
  return registry;
}

}  // namespace gapsbench::baselines
