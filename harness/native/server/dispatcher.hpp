// The dispatcher of GAPS: a bounded FIFO queue for each operation. One that holds up to eta items
// is the CPU's, and a longer one the GPU's.
#pragma once

#include <condition_variable>

#include "server/job.hpp"

namespace gapsbench {

class Dispatcher {
 public:
  // Limits count items. A frame is never divided, so a first one may pass any.
  Dispatcher(std::span<const Offered> offered, std::size_t queue_limit)
      : queues_(offered.size()), queue_limit_(queue_limit) {
    for (std::size_t i = 0; i < offered.size(); ++i) queues_[i].eta = offered[i].eta;
  }

  // Takes the job, unless its queue is full.
  bool offer(Job& job) {
    const std::scoped_lock lock(mutex_);
    Queue& queue = queues_[job.offered];
    if (queue.items != 0 && queue.items + job.header.count > queue_limit_) return false;
    queue.items += job.header.count;
    job.accepted = Clock::now();
    queue.jobs.push_back(std::move(job));
    waiters(queue.side()).notify_one();
    return true;
  }

  // The front of this side's queue that has waited longest, without the jobs of lost clients.
  std::vector<Job> take(Side side, std::size_t limit) {
    const std::scoped_lock lock(mutex_);
    std::vector<Job> batch;
    Queue* queue = oldest(side);
    std::size_t items = 0;
    std::size_t bytes = 0;
    while (queue != nullptr && !queue->jobs.empty()) {
      Job& job = queue->jobs.front();
      const bool is_full = items + job.header.count > limit || bytes + job.cost > batch_bytes;
      if (is_full && !batch.empty()) break;
      queue->items -= job.header.count;
      if (!job.seat->abandoned) {
        items += job.header.count;
        bytes += job.cost;
        batch.push_back(std::move(job));
      }
      queue->jobs.pop_front();
    }
    for (const Side any : {Side::cpu, Side::gpu}) {
      if (oldest(any) != nullptr) waiters(any).notify_one();
    }
    return batch;
  }

  // Until this side has work. False once it is closed.
  bool wait(Side side) {
    std::unique_lock lock(mutex_);
    waiters(side).wait(lock, [&] { return closed_ || oldest(side) != nullptr; });
    return !closed_;
  }

  // When no client waits any more.
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    for (Queue& queue : queues_) queue.jobs.clear();
    for (auto& side : waiters_) side.notify_all();
  }

 private:
  struct Queue {
    std::deque<Job> jobs;
    std::size_t items = 0, eta = 0;
    Side side() const { return items <= eta ? Side::cpu : Side::gpu; }
  };

  static constexpr std::size_t batch_bytes = std::size_t{1} << 26;

  Queue* oldest(Side side) {
    Queue* found = nullptr;
    for (Queue& queue : queues_) {
      if (queue.jobs.empty() || queue.side() != side) continue;
      if (found == nullptr || queue.jobs[0].accepted < found->jobs[0].accepted) found = &queue;
    }
    return found;
  }

  std::condition_variable& waiters(Side side) { return waiters_.at(static_cast<int>(side)); }

  std::mutex mutex_;
  std::array<std::condition_variable, 2> waiters_;
  std::deque<Queue> queues_;
  std::size_t queue_limit_;
  bool closed_ = false;
};

}  // namespace gapsbench
