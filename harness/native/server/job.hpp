// Declares a job: an accepted frame on its way from a network thread to a worker and back.
#pragma once

#include <atomic>

#include "server/memory_budget.hpp"
#include "server/sockets.hpp"

namespace gapsbench {

// One of the limited number of connections that may be open. A connection's jobs keep its slot
// taken after the client has gone, so that they stay within the bound on memory.
class ConnectionSlot {
 public:
  explicit ConnectionSlot(std::atomic<std::size_t>& taken) : taken_(taken) { ++taken_; }
  ConnectionSlot(const ConnectionSlot&) = delete;
  ConnectionSlot& operator=(const ConnectionSlot&) = delete;
  ~ConnectionSlot() { --taken_; }

  std::atomic<bool> abandoned = false;  // Whether the connection has ended.

 private:
  std::atomic<std::size_t>& taken_;
};

class Mailbox;

struct Job {
  Header header;
  std::size_t operation = 0;  // An index into the served operations.
  Bytes bytes;                // The input records at first, and later the reply.
  std::size_t cost = 0;       // The most bytes that the records and the reply can take.
  MemoryBudget::Reservation reservation;
  std::shared_ptr<ConnectionSlot> connection_slot;
  Mailbox* mailbox = nullptr;    // Where the answered job goes.
  std::uint64_t connection = 0;  // The connection's id in its network thread.
  Clock::time_point accepted;
};

}  // namespace gapsbench
