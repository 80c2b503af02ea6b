// Loads a user's whole kernel: the functions of gapsbench/whole_kernel.h, and its unit's records.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

#include "gapsbench/whole_kernel.h"
#include "units/whole_kernel_unit.hpp"

namespace gapsbench {

// The exception for a kernel that has broken a rule. The verdict of `compare` names the cause.
struct KernelFault : std::runtime_error {
  KernelFault(const std::string& cause, const std::string& sentence)
      : std::runtime_error(cause + ": " + sentence) {}
};

struct WholeKernel {
  const WholeKernelUnit* unit;
  // Only `compute` is never null.
  decltype(&gapsbench_compute) compute, convert_inputs, convert_outputs;
  decltype(&gapsbench_setup) setup;
  decltype(&gapsbench_teardown) teardown;
  decltype(&gapsbench_error) error;

  // Returns nothing if the unit is of another kind. The kernel stays loaded until the process ends.
  static std::optional<WholeKernel> load(const char* path) {
    void* library = open(path);
    const auto describe = symbol<decltype(gapsbench_whole_kernel)>(library, "whole_kernel");
    if (describe == nullptr) return {};
    const WholeKernelUnit* unit = describe();
    if (unit->library != nullptr) library = open(unit->library);
    using Step = decltype(gapsbench_compute);
    const WholeKernel kernel{unit,
                             symbol<Step>(library, "compute"),
                             symbol<Step>(library, "convert_inputs"),
                             symbol<Step>(library, "convert_outputs"),
                             symbol<decltype(gapsbench_setup)>(library, "setup"),
                             symbol<decltype(gapsbench_teardown)>(library, "teardown"),
                             symbol<decltype(gapsbench_error)>(library, "error")};
    if (kernel.compute == nullptr) {
      throw std::runtime_error("the library must export gapsbench_compute, with C's linkage");
    }
    return kernel;
  }

  // The reply to the request `about`.
  std::string_view about() const {
    const bool converts = convert_inputs != nullptr || convert_outputs != nullptr;
    return converts ? "whole_kernel\nconverts\n" : "whole_kernel\n";
  }

  const WholeKernelOperation& find(const std::string& name) const {
    const auto found = std::ranges::find_if(
        unit->operations, [&](const auto& one) { return one.operation.name == name; });
    if (found == unit->operations.end()) throw std::invalid_argument("the kernel lacks " + name);
    return *found;
  }

 private:
  static void* open(const char* path) {
    void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return library;
  }

  template <class Function>
  static Function* symbol(void* library, const std::string& name) {
    return reinterpret_cast<Function*>(dlsym(library, ("gapsbench_" + name).c_str()));
  }
};

}  // namespace gapsbench
