// Chooses the size of the chunks into which an end-to-end run divides a batch for its streams.
#pragma once

#include <algorithm>
#include <cmath>

#include "gapsbench/executors/batch.hpp"

namespace gapsbench {

// Returns the items in one chunk. `wave` is the number of items that fill the card once.
inline std::size_t chunk_items(const GpuOptions& gpu, const Batch& batch, std::size_t wave) {
  // With n chunks, the first chunk's upload overlaps nothing, and each chunk has a fixed cost,
  // which is given here as the bytes that could be copied in that time. The sum of the two losses,
  // bytes / n + n * fixed_cost, is least at n = sqrt(bytes / fixed_cost).
  constexpr double fixed_cost = 1 << 18;
  const auto bytes = static_cast<double>(std::max(batch.inputs.size(), batch.outputs.size()));
  const auto balanced = static_cast<std::size_t>(std::max(1.0, std::sqrt(bytes / fixed_cost)));
  const std::size_t chunks = gpu.chunking == Chunking::balanced ? balanced : gpu.streams;
  return gpu.chunking == Chunking::waves ? wave : (batch.count + chunks - 1) / chunks;
}

}  // namespace gapsbench
