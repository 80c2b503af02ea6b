// Finds out which version of OpenSSL is loaded, and how it was built.
#pragma once

#include <string_view>

#include "common/registry.hpp"
#include "openssl/api.hpp"

namespace gapsbench::baselines::openssl {

inline const char* version() {
  constexpr int version_number = 6;  // OPENSSL_VERSION_STRING
  return api().OpenSSL_version(version_number);
}

// OpenSSL lists the processor's capabilities only if it has assembly that selects by them. On
// x86-64 every build with assembly does so. On some other processors, none does.
inline LibraryBuild build() {
  constexpr int cpu_info = 9;  // OPENSSL_CPU_INFO
  if (std::string_view(api().OpenSSL_version(cpu_info)).starts_with("CPUINFO: OPENSSL_")) {
    return {"assembly enabled",
            "It was built with assembly enabled, but does not say which algorithms have any."};
  }
  if (!is_x86_64) return unknown_build();
  return {"portable", "It was built without assembly."};
}

}  // namespace gapsbench::baselines::openssl
