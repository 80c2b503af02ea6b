// The dispatcher of GAPS, which keeps a bounded FIFO queue for each operation. A queue of up to eta
// items goes to the CPU, and a longer one to the GPU.
#pragma once

#include <condition_variable>
#include <mutex>

#include "server/job.hpp"
#include "server/served_operation.hpp"

namespace gapsbench {

class Dispatcher {
 public:
  // `queue_limit` and the limit of pop_batch count items. A frame is never divided, so the first
  // frame of a queue or of a batch may pass either limit.
  Dispatcher(std::span<const ServedOperation> operations, std::size_t queue_limit)
      : queues_(operations.size()), queue_limit_(queue_limit) {
    for (std::size_t i = 0; i < operations.size(); ++i) queues_[i].eta = operations[i].eta;
  }

  // Moves the job into its queue. Returns false, and leaves the job alone, if the queue is full.
  bool try_push(Job& job) {
    const std::scoped_lock lock(mutex_);
    Queue& queue = queues_[job.operation];
    if (queue.items != 0 && queue.items + job.header.count > queue_limit_) return false;
    queue.items += job.header.count;
    job.accepted = Clock::now();
    queue.jobs.push_back(std::move(job));
    waiters(queue.backend()).notify_one();
    return true;
  }

  // Takes a batch from the front of that queue of this back end which has waited longest. The jobs
  // of lost clients are dropped.
  std::vector<Job> pop_batch(Backend backend, std::size_t limit) {
    const std::scoped_lock lock(mutex_);
    std::vector<Job> batch;
    Queue* queue = longest_waiting(backend);
    std::size_t items = 0;
    std::size_t bytes = 0;
    while (queue != nullptr && !queue->jobs.empty()) {
      Job& job = queue->jobs.front();
      const bool is_full = items + job.header.count > limit || bytes + job.cost > max_batch_bytes;
      if (is_full && !batch.empty()) break;
      queue->items -= job.header.count;
      if (!job.connection_slot->abandoned) {
        items += job.header.count;
        bytes += job.cost;
        batch.push_back(std::move(job));
      }
      queue->jobs.pop_front();
    }
    for (const Backend any : {Backend::cpu, Backend::gpu}) {
      if (longest_waiting(any) != nullptr) waiters(any).notify_one();
    }
    return batch;
  }

  // Waits until this back end has work. Returns false once the dispatcher is closed.
  bool wait(Backend backend) {
    std::unique_lock lock(mutex_);
    waiters(backend).wait(lock, [&] { return closed_ || longest_waiting(backend) != nullptr; });
    return !closed_;
  }

  // Drops all jobs and ends every wait. Call this when no client waits for a reply any more.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    for (Queue& queue : queues_) queue.jobs.clear();
    for (auto& backend : waiters_) backend.notify_all();
  }

 private:
  struct Queue {
    std::deque<Job> jobs;
    std::size_t items = 0, eta = 0;
    Backend backend() const { return items <= eta ? Backend::cpu : Backend::gpu; }
  };

  static constexpr std::size_t max_batch_bytes = std::size_t{1} << 26;

  Queue* longest_waiting(Backend backend) {
    Queue* found = nullptr;
    for (Queue& queue : queues_) {
      if (queue.jobs.empty() || queue.backend() != backend) continue;
      if (found == nullptr || queue.jobs[0].accepted < found->jobs[0].accepted) found = &queue;
    }
    return found;
  }

  std::condition_variable& waiters(Backend backend) {
    return waiters_.at(static_cast<int>(backend));
  }

  std::mutex mutex_;
  std::array<std::condition_variable, 2> waiters_;
  std::deque<Queue> queues_;
  std::size_t queue_limit_;
  bool closed_ = false;
};

}  // namespace gapsbench
