// The size of the chunks that take turns on the streams.
#pragma once

#include <algorithm>
#include <cmath>

#include "runner/batch.hpp"

namespace gapsbench {

// `wave` is the items that fill the card once.
inline std::size_t chunk_items(const GpuOptions& gpu, const Batch& batch, std::size_t wave) {
  // Of n chunks, the first one's upload overlaps nothing, and each has a fixed cost: what copying
  // so many bytes would take. The sum, bytes / n + n * fixed_cost, is least at the root below.
  constexpr double fixed_cost = 1 << 18;
  const auto bytes = static_cast<double>(std::max(batch.inputs.size(), batch.outputs.size()));
  const auto balanced = static_cast<std::size_t>(std::max(1.0, std::sqrt(bytes / fixed_cost)));
  const std::size_t chunks = gpu.chunking == Chunking::balanced ? balanced : gpu.streams;
  return gpu.chunking == Chunking::waves ? wave : (batch.count + chunks - 1) / chunks;
}

}  // namespace gapsbench
