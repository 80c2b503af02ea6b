// Declares what the unit of a user's whole kernel exports. Such a unit describes the records, and
// leaves the computing to the functions of gapsbench/whole_kernel.h.
#pragma once

#include <span>

#include "gapsbench/launch/interface.hpp"

namespace gapsbench {

inline constexpr std::size_t nonce_bytes = 32;

struct WholeKernelOperation {
  Operation operation;  // It has no kernels.
  // Writes the nonce that our kernels would take for an item. Null if the operation has none.
  void (*draw_nonce)(const std::byte* record, const Launch& launch, std::uint32_t item,
                     std::byte* nonce) = nullptr;
};

struct WholeKernelUnit {
  std::span<const WholeKernelOperation> operations;
  const char* library;  // The path of a library that the user built. Null if the unit has the code.
  bool on_gpu;
};

inline Operation with_fixed_records(const char* name, const Sizes& sizes) {
  Operation operation{};
  operation.name = name;
  operation.sizes = sizes;
  return operation;
}

}  // namespace gapsbench

extern "C" __attribute__((visibility("default"))) const gapsbench::WholeKernelUnit*
gapsbench_whole_kernel();
