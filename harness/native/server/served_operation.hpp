// Describes an operation that the server offers: its code, its items' formats and its kernels.
#pragma once

#include <atomic>
#include <memory>

#include "server/item_format.hpp"

namespace gapsbench {

// What both back ends have computed of one operation since the server started.
struct OperationCounters {
  std::atomic<std::uint64_t> items = 0, cache_hits = 0;
};

struct ServedOperation {
  std::uint8_t code = 0;  // The operation's code in a frame's header.
  // A queue of up to this many items goes to the CPU. Without it, the measured latencies decide.
  std::optional<std::size_t> eta;
  RequestFormat request;
  ReplyFormat reply;
  Bytes base;                         // The values that all items share, such as a master key.
  const Operation* on_cpu = nullptr;  // Either on_cpu or on_gpu may be null.
  const Operation* on_gpu = nullptr;
  std::unique_ptr<OperationCounters> counters = std::make_unique<OperationCounters>();

  const Operation* on(Backend backend) const { return backend == Backend::cpu ? on_cpu : on_gpu; }

  // The operation on either back end, for what both agree on, such as the sizes of the records.
  const Operation& any() const { return on_cpu != nullptr ? *on_cpu : *on_gpu; }
};

}  // namespace gapsbench
