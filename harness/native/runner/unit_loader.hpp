// Loads a unit, and makes an executor for one of its operations.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <string>

#include "gapsbench/executors/cpu_executor.hpp"
#include "units/exports.hpp"
#ifdef GAPSBENCH_WITH_CUDA
#include "gapsbench/executors/cuda_executor.hpp"
#include "runner/copy_executor.hpp"
#endif

namespace gapsbench {

struct Unit {
  std::span<const Operation> operations;
  std::string_view about;  // An adapter's description of its library. Empty for our own units.

  const Operation& find(const std::string& name) const {
    const auto found = std::ranges::find(operations, name, &Operation::name);
    if (found == operations.end()) throw std::invalid_argument("the unit lacks " + name);
    return *found;
  }
};

// The unit stays loaded until the process ends.
inline Unit load_unit(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "gapsbench_operations") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  Unit unit;
  reinterpret_cast<decltype(&gapsbench_operations)>(entry)(unit.operations);
  if (void* about = dlsym(library, "gapsbench_about")) {
    unit.about = reinterpret_cast<decltype(&gapsbench_about)>(about)();
  }
  return unit;
}

// Makes the executor for the unit's back end. On a GPU, the new executor shares the table of
// `sibling`, which must have the same operation and base.
inline std::unique_ptr<Executor> make_executor(const Operation& operation,
                                               std::span<const std::byte> base, unsigned threads,
                                               [[maybe_unused]] const Executor* sibling = nullptr) {
  if (operation.gpu.block == 0) return std::make_unique<CpuExecutor>(operation, base, threads);
#ifdef GAPSBENCH_WITH_CUDA
  if (operation.gpu.copies_only) return std::make_unique<CopyExecutor>(operation, base);
  return std::make_unique<CudaExecutor>(operation, base,
                                        dynamic_cast<const CudaExecutor*>(sibling));
#else
  throw std::invalid_argument("this program was built without CUDA");
#endif
}

}  // namespace gapsbench
