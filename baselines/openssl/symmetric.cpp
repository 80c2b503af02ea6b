// The adapter for SM4 and SM3 in OpenSSL 3, through EVP. The algorithms are fetched once, and each
// thread keeps its contexts.

#include "common/symmetric.hpp"

#include "openssl/build.hpp"

namespace gapsbench::baselines {
namespace openssl {
namespace {

struct Algorithms {
  Object ecb = api().EVP_CIPHER_fetch(nullptr, "SM4-ECB", nullptr);
  Object ctr = api().EVP_CIPHER_fetch(nullptr, "SM4-CTR", nullptr);
  Object sm3 = api().EVP_MD_fetch(nullptr, "SM3", nullptr);

  static const Algorithms& get() {
    static const Algorithms fetched;
    return fetched;
  }
};

struct Openssl {
  // A failure leaves the output unwritten, which no check lets pass.
  static void crypt(sm4::Mode mode, const sm4::Block& key, const sm4::Block& counter,
                    const std::byte* in, std::size_t blocks, std::byte* out) {
    static thread_local const Owned context(api().EVP_CIPHER_CTX_new(), api().EVP_CIPHER_CTX_free);
    const bool counts = mode == sm4::Mode::counter;
    int written = 0;
    if (api().EVP_CipherInit_ex(
            context.get(), counts ? Algorithms::get().ctr : Algorithms::get().ecb, nullptr, &key,
            counts ? &counter : nullptr, mode == sm4::Mode::decrypt ? 0 : 1) == 1) {
      api().EVP_CIPHER_CTX_set_padding(context.get(), 0);
      api().EVP_CipherUpdate(context.get(), out, &written, in,
                             static_cast<int>(blocks * sizeof key));
    }
  }

  static bool hash(ByteSpan message, Bytes32& digest) {
    static thread_local const Owned context(api().EVP_MD_CTX_new(), api().EVP_MD_CTX_free);
    return api().EVP_DigestInit_ex(context.get(), Algorithms::get().sm3, nullptr) == 1 &&
           api().EVP_DigestUpdate(context.get(), message.data, message.size) == 1 &&
           api().EVP_DigestFinal_ex(context.get(), &digest, nullptr) == 1;
  }
};

}  // namespace
}  // namespace openssl

Registry make_registry() {
  const auto& found = openssl::Algorithms::get();
  if (found.ecb == nullptr || found.ctr == nullptr || found.sm3 == nullptr) {
    throw std::runtime_error("it was built without SM4 or SM3");
  }
  Registry registry(openssl::version(), openssl::build());
  register_symmetric<openssl::Openssl>(registry);
  return registry;
}

}  // namespace gapsbench::baselines
