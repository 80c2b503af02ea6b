// The adapter for SM4 and SM3 in GmSSL 3.1 or 3.2.

#include "common/symmetric.hpp"

#include "gmssl/build.hpp"

namespace gapsbench::baselines {
namespace {

class Gmssl {
 public:
  static void crypt(sm4::Mode mode, const sm4::Block& key, sm4::Block counter, const std::byte* in,
                    std::size_t blocks, std::byte* out) {
    const Api& api = Api::get();
    Context keys;
    (mode == sm4::Mode::decrypt ? api.set_decrypt_key : api.set_encrypt_key)(&keys, &key);
    if (mode == sm4::Mode::counter) {
      api.ctr(&keys, &counter, in, blocks * sizeof key, out);
    } else if (api.blocks != nullptr) {
      api.blocks(&keys, in, blocks, out);
    } else {
      for (std::size_t i = 0; i < blocks; ++i) {
        api.block(&keys, in + i * sizeof key, out + i * sizeof key);
      }
    }
  }

  static bool hash(ByteSpan message, Bytes32& digest) {
    const Api& api = Api::get();
    Context context;
    api.init(&context);
    api.update(&context, message.data, message.size);
    api.finish(&context, &digest);
    return true;
  }

  // Opaque storage that is larger than GmSSL's SM4_KEY and SM3_CTX.
  struct Context {
    alignas(32) std::byte bytes[256];
  };

  struct Api {
    void (*set_encrypt_key)(Context*, const void*) = required("sm4_set_encrypt_key");
    void (*set_decrypt_key)(Context*, const void*) = required("sm4_set_decrypt_key");
    void (*block)(Context*, const void*, void*) = required("sm4_encrypt");
    void (*blocks)(Context*, const void*, std::size_t, void*) = optional("sm4_encrypt_blocks");
    void (*ctr)(Context*, void*, const void*, std::size_t, void*) = required("sm4_ctr_encrypt");
    void (*init)(Context*) = required("sm3_init");
    void (*update)(Context*, const void*, std::size_t) = required("sm3_update");
    void (*finish)(Context*, void*) = required("sm3_finish");

    static const Api& get() {
      static const Api loaded;
      return loaded;
    }
  };
};

}  // namespace

Registry make_registry() {
  Gmssl::Api::get();
  Registry registry(gmssl::version(), gmssl::build());
  register_symmetric<Gmssl>(registry);
  return registry;
}

}  // namespace gapsbench::baselines
