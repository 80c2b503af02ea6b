// Zeroes the server's buffers once they are done with, if any served operation wipes its secrets.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "gapsbench/executors/wiping.hpp"

namespace gapsbench {

// While this is set, wiping.cpp zeroes every block of the heap that is freed. That covers the
// config, frames, jobs and replies, with the copies that a growing vector leaves behind. A Batch
// wipes itself.
inline std::atomic<bool> server_wipes = false;

// Zeroes the bytes if server_wipes is set. A buffer that is kept for another use needs this call.
inline void wipe_buffer(std::span<std::byte> bytes) {
  if (server_wipes) wipe(bytes.data(), bytes.size());
}

}  // namespace gapsbench
