// Finds out which version of GmSSL is loaded.
#pragma once

#include <string>

#include "common/symbols.hpp"

namespace gapsbench::baselines::gmssl {

inline bool has_z256() {
  static const bool found = optional("sm9_z256_pairing").address != nullptr;
  return found;
}

inline std::string version() {
  const char* (*text)() = optional("gmssl_version_str");
  if (text == nullptr) return has_z256() ? "3.2" : "3.1";
  const std::string full = text();
  return full.substr(full.rfind(' ') + 1);
}

}  // namespace gapsbench::baselines::gmssl
