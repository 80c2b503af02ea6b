// Finds out which version of GmSSL is loaded, and how it was built. GmSSL does not record its
// options, but each of them swaps in a source file that can be recognized in the library.
#pragma once

#include <link.h>

#include <string>
#include <string_view>

#include "common/registry.hpp"
#include "common/symbols.hpp"

namespace gapsbench::baselines::gmssl {

inline bool has_z256() {
  static const bool found = exports("sm9_z256_pairing");
  return found;
}

inline std::string version() {
  const char* (*text)() = optional("gmssl_version_str");
  if (text == nullptr) return has_z256() ? "3.2" : "3.1";
  const std::string full = text();  // Such as "GmSSL 3.1.2 Dev".
  return full.substr(full.find(' ') + 1);
}

// The machine code of an exported function, which is empty if the library lacks the function.
inline std::string_view machine_code(const char* name) {
  const char* start = optional(name);
  Dl_info where{};
  void* symbol = nullptr;
  if (dladdr1(start, &where, &symbol, RTLD_DL_SYMENT) == 0 || symbol == nullptr) return {};
  return {start, static_cast<const ElfW(Sym)*>(symbol)->st_size};
}

// Whether x86 code holds the opcode of AESENCLAST, in its SSE or its AVX encoding.
inline bool has_aesenclast(std::string_view code) {
  for (std::size_t i = 3; i < code.size(); ++i) {
    const bool is_sse = code[i - 2] == '\x0f' && code[i - 1] == '\x38';
    const bool is_avx = code[i - 3] == '\xc4' && (code[i - 2] & 0x1f) == 2;
    if (code[i] == '\xdd' && (is_sse || is_avx)) return true;
  }
  return false;
}

// Describes the code for SM9, SM3 and SM4. The signs used here are those of versions 3.1 and 3.2 on
// x86-64. There, SM9 exists in portable C alone, and so does all that the adapters call in 3.1.
inline LibraryBuild build() {
  if (!is_x86_64 || !(version().starts_with("3.1") || version().starts_with("3.2"))) {
    return unknown_build();
  }
  std::string sm4_intrinsics;
  if (has_z256() && exports("SM4_T")) sm4_intrinsics = "AVX2";
  if (has_aesenclast(machine_code("sm4_encrypt_blocks"))) sm4_intrinsics = "AES-NI";
  const bool sm3_has_sse = has_z256() && exports("sm3_digest");

  std::string exceptions = sm3_has_sse ? "SM3" : "";
  if (!sm4_intrinsics.empty()) exceptions += sm3_has_sse ? " and SM4" : "SM4";
  if (exceptions.empty()) {
    return {"portable", "Its SM9, SM3 and SM4 are portable C, without assembly or intrinsics."};
  }
  const std::string sm3 = sm3_has_sse ? "uses SSE intrinsics" : "is portable C";
  const std::string sm4 =
      sm4_intrinsics.empty() ? "is portable C" : "uses " + sm4_intrinsics + " intrinsics for ECB";
  return {"portable except " + exceptions,
          "Its SM9 is portable C, the only kind that GmSSL has for x86-64; its SM3 " + sm3 +
              ", and its SM4 " + sm4 + "."};
}

}  // namespace gapsbench::baselines::gmssl
