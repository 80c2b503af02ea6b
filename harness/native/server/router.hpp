// Decides which back end gets a queue. With a fixed eta, a queue of up to eta items is the CPU's,
// as in GAPS. Without one, a queue goes to the back end that is expected to finish it first.
#pragma once

#include <set>

#include "server/latency_estimates.hpp"
#include "server/served_operation.hpp"
#include "server/sockets.hpp"

namespace gapsbench {

class Router {
 public:
  // Describes a batch that is being computed.
  struct Ticket {
    Backend backend = Backend::cpu;
    std::size_t operation = 0, items = 0;
    bool under_load = false;  // Whether another batch was running at its start.
    Clock::time_point start, expected_end;
  };

  // The CPU takes one batch at a time, of up to `cpu_batch` items, and the GPU `gpu_streams`.
  Router(std::span<const ServedOperation> operations, std::size_t cpu_batch,
         std::size_t gpu_streams)
      : operations_(operations), estimates_(operations.size()), cpu_batch_(cpu_batch) {
    state_of(Backend::gpu).batches_at_once = gpu_streams;
  }

  Backend choose(std::size_t operation, std::size_t items, Clock::time_point now) {
    if (const auto& eta = operations_[operation].eta) {
      return items <= *eta ? Backend::cpu : Backend::gpu;
    }
    if (items > cpu_batch_) return Backend::gpu;  // Even one try could hold the CPU for seconds.
    const auto latency = [&](Backend backend) {
      return wait_for(backend, now) + expected(backend, operation, items);
    };
    return latency(Backend::cpu) < latency(Backend::gpu) ? Backend::cpu : Backend::gpu;
  }

  // Notes that a batch starts. Its time counts from when the back end had both the batch and room
  // for it, which includes waking a worker and waiting for its nonces.
  Ticket start(Backend backend, std::size_t operation, std::size_t items,
               Clock::time_point chosen) {
    BackendState& state = state_of(backend);
    const auto start = std::max(chosen, state.last_finish);
    const Ticket ticket{backend,         operation, items,
                        is_under_load(), start,     start + expected(backend, operation, items)};
    state.expected_ends.insert(ticket.expected_end);
    return ticket;
  }

  void finish(const Ticket& ticket, Clock::time_point now) {
    BackendState& state = state_of(ticket.backend);
    state.expected_ends.erase(state.expected_ends.find(ticket.expected_end));
    state.last_finish = now;
    const std::chrono::duration<double> took = now - ticket.start;
    estimates(ticket.operation, ticket.under_load)
        .record(ticket.backend, ticket.items, took.count());
  }

 private:
  struct BackendState {
    std::size_t batches_at_once = 1;
    std::multiset<Clock::time_point> expected_ends;  // Of the batches that are running.
    Clock::time_point last_finish;
  };

  BackendState& state_of(Backend backend) { return backends_.at(static_cast<int>(backend)); }

  bool is_under_load() const {
    return !(backends_[0].expected_ends.empty() && backends_[1].expected_ends.empty());
  }

  // Times under load are kept apart, so that they do not mislead once the load has gone.
  LatencyEstimates& estimates(std::size_t operation, bool under_load) {
    return estimates_[operation][under_load ? 1 : 0];
  }

  Clock::duration expected(Backend backend, std::size_t operation, std::size_t items) {
    LatencyEstimates& known = estimates(operation, is_under_load());
    return in_seconds(known.seconds(backend, items));
  }

  // The time until a back end has room. A batch that is overdue is taken to need as long again.
  Clock::duration wait_for(Backend backend, Clock::time_point now) {
    const BackendState& state = state_of(backend);
    if (state.expected_ends.size() < state.batches_at_once) return {};
    auto least = Clock::duration::max();
    for (const auto end : state.expected_ends) least = std::min(least, abs(end - now));
    return least;
  }

  std::span<const ServedOperation> operations_;
  std::vector<std::array<LatencyEstimates, 2>> estimates_;
  std::array<BackendState, 2> backends_;
  std::size_t cpu_batch_;
};

}  // namespace gapsbench
