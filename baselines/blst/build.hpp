// Finds out how the loaded copy of blst was built. blst does not record its options.
#pragma once

#include <fstream>
#include <sstream>

#include "common/registry.hpp"
#include "common/symbols.hpp"

namespace gapsbench::baselines::blst {

// Whether the library's file holds an ADOX on two of the registers r8 to r15.
inline bool has_adox() {
  Dl_info where{};
  dladdr(required("blst_fp_mul").address, &where);
  std::ostringstream content;
  content << std::ifstream(where.dli_fname, std::ios::binary).rdbuf();
  return content.view().find("\xf3\x4d\x0f\x38\xf6") != std::string_view::npos;
}

inline LibraryBuild build() {
  if (!is_x86_64) return unknown_build();
  if (has_adox())
    return {"ADX", "It has assembly with mulx and adx, for processors that have them."};
  return {"no ADX", "It has no assembly with mulx and adx."};
}

}  // namespace gapsbench::baselines::blst
