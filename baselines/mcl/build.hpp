// Finds out which version of MCL is loaded, and how it was built.
#pragma once

#include <cstdio>

#include "common/registry.hpp"
#include "common/symbols.hpp"

namespace gapsbench::baselines::mcl {

inline std::string version() {
  int (*const packed)() = required("mclBn_getVersion");
  char text[16];
  std::snprintf(text, sizeof text, "%x.%02x", packed() >> 8, packed() & 0xff);
  return text;
}

inline LibraryBuild build() {
  bool (*const jit_is_enabled)() = optional("_ZN3mcl2fp11isEnableJITEv");
  if (jit_is_enabled == nullptr) return unknown_build();
  if (jit_is_enabled()) {
    return {"JIT", "It reports that its just-in-time compiler for field arithmetic is enabled."};
  }
  return {"no JIT",
          "It reports that its just-in-time compiler is off, and does not say whether it uses "
          "assembly instead."};
}

}  // namespace gapsbench::baselines::mcl
