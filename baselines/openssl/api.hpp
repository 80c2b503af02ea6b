// Declares the part of libcrypto 3 that the adapters call. All of its objects are opaque.
#pragma once

#include <memory>

#include "common/symbols.hpp"
#include "gapsbench/base/byte_span.hpp"

namespace gapsbench::baselines::openssl {

using Object = void*;
using Owned = std::unique_ptr<void, void (*)(Object)>;

inline constexpr int nid_p256 = 415;
inline constexpr int nid_sm2 = 1172;
inline constexpr int uncompressed = 4;  // The form of a point, and its first byte.

#define GB_FUNCTION(result, name, ...) result (*name)(__VA_ARGS__) = required(#name)
// NOLINTBEGIN(bugprone-macro-parentheses)
struct Api {
  GB_FUNCTION(unsigned, OPENSSL_version_major);  // Only since 3.0.
  GB_FUNCTION(const char*, OpenSSL_version, int);
  GB_FUNCTION(void, ERR_clear_error);

  GB_FUNCTION(Object, BN_CTX_new);
  GB_FUNCTION(void, BN_CTX_free, Object);
  GB_FUNCTION(Object, BN_bin2bn, const void*, int, Object);
  GB_FUNCTION(int, BN_bn2binpad, Object, void*, int);
  GB_FUNCTION(void, BN_free, Object);

  GB_FUNCTION(Object, EC_KEY_new_by_curve_name, int);
  GB_FUNCTION(void, EC_KEY_free, Object);
  GB_FUNCTION(Object, EC_KEY_get0_group, Object);
  GB_FUNCTION(int, EC_KEY_set_private_key, Object, Object);
  GB_FUNCTION(int, EC_KEY_set_public_key, Object, Object);
  GB_FUNCTION(Object, EC_GROUP_get0_generator, Object);
  GB_FUNCTION(Object, EC_POINT_new, Object);
  GB_FUNCTION(void, EC_POINT_free, Object);
  GB_FUNCTION(int, EC_POINT_oct2point, Object, Object, const u8*, std::size_t, Object);
  GB_FUNCTION(std::size_t, EC_POINT_point2oct, Object, Object, int, u8*, std::size_t, Object);
  GB_FUNCTION(int, EC_POINT_cmp, Object, Object, Object, Object);
  GB_FUNCTION(int, EC_POINT_mul, Object, Object, Object, Object, Object, Object);

  GB_FUNCTION(Object, ECDSA_SIG_new);
  GB_FUNCTION(void, ECDSA_SIG_free, Object);
  GB_FUNCTION(int, ECDSA_SIG_set0, Object, Object, Object);
  GB_FUNCTION(void, ECDSA_SIG_get0, Object, Object*, Object*);
  GB_FUNCTION(Object, d2i_ECDSA_SIG, Object*, const u8**, long);
  GB_FUNCTION(int, i2d_ECDSA_SIG, Object, u8**);
  GB_FUNCTION(Object, ECDSA_do_sign, const void*, int, Object);
  GB_FUNCTION(int, ECDSA_do_verify, const void*, int, Object, Object);

  GB_FUNCTION(Object, EVP_PKEY_new);
  GB_FUNCTION(void, EVP_PKEY_free, Object);
  GB_FUNCTION(int, EVP_PKEY_set1_EC_KEY, Object, Object);
  GB_FUNCTION(int, EVP_PKEY_CTX_set1_id, Object, const void*, int);
  GB_FUNCTION(Object, EVP_MD_CTX_new);
  GB_FUNCTION(void, EVP_MD_CTX_free, Object);
  GB_FUNCTION(Object, EVP_get_digestbyname, const char*);
  GB_FUNCTION(int, EVP_DigestSignInit, Object, Object*, Object, Object, Object);
  GB_FUNCTION(int, EVP_DigestVerifyInit, Object, Object*, Object, Object, Object);
  GB_FUNCTION(int, EVP_DigestSign, Object, u8*, std::size_t*, const u8*, std::size_t);
  GB_FUNCTION(int, EVP_DigestVerify, Object, const u8*, std::size_t, const u8*, std::size_t);

  GB_FUNCTION(Object, EVP_MD_fetch, Object, const char*, const char*);
  GB_FUNCTION(int, EVP_DigestInit_ex, Object, Object, Object);
  GB_FUNCTION(int, EVP_DigestUpdate, Object, const void*, std::size_t);
  GB_FUNCTION(int, EVP_DigestFinal_ex, Object, void*, unsigned*);
  GB_FUNCTION(Object, EVP_CIPHER_fetch, Object, const char*, const char*);
  GB_FUNCTION(Object, EVP_CIPHER_CTX_new);
  GB_FUNCTION(void, EVP_CIPHER_CTX_free, Object);
  GB_FUNCTION(int, EVP_CIPHER_CTX_set_padding, Object, int);
  GB_FUNCTION(int, EVP_CipherInit_ex, Object, Object, Object, const void*, const void*, int);
  GB_FUNCTION(int, EVP_CipherUpdate, Object, void*, int*, const void*, int);
};
// NOLINTEND(bugprone-macro-parentheses)
#undef GB_FUNCTION

inline const Api& api() {
  static const Api loaded;
  return loaded;
}

}  // namespace gapsbench::baselines::openssl
