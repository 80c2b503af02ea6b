// The dispatcher of GAPS, which keeps a bounded FIFO queue for each operation, and hands batches
// from their fronts to the workers. router.hpp decides which back end gets a queue.
#pragma once

#include <condition_variable>
#include <mutex>

#include "server/job.hpp"
#include "server/router.hpp"

namespace gapsbench {

// The jobs that are computed together. They are all of one operation.
struct Work {
  std::vector<Job> jobs;
  Router::Ticket ticket;
};

class Dispatcher {
 public:
  // `queue_limit` and the limit of pop_batch count items. A frame is never divided, so the first
  // frame of a queue or of a batch may pass either limit.
  Dispatcher(std::size_t operations, Router router, std::size_t queue_limit)
      : queues_(operations), router_(std::move(router)), queue_limit_(queue_limit) {}

  // Moves each job into its queue, and leaves in `jobs` only those that found no room. A network
  // thread hands over all that it has read in one round, and so takes the lock once.
  void push(std::vector<Job>& jobs) {
    std::unique_lock lock(mutex_);
    const auto now = Clock::now();
    std::size_t refused = 0;
    for (Job& job : jobs) {
      if (!try_add(job, now)) std::swap(jobs[refused++], job);
    }
    jobs.resize(refused);
    route_and_unlock(lock, now);
  }

  // Takes a batch from the front of that queue of this back end which has waited longest. The jobs
  // of lost clients are dropped. Unless the batch is empty, its worker must call `finish`.
  Work pop_batch(Backend backend, std::size_t limit) {
    std::unique_lock lock(mutex_);
    const auto now = Clock::now();
    Work work;
    if (Queue* queue = longest_waiting(backend)) {
      const auto chosen = std::exchange(queue->chosen, now);
      if (const std::size_t items = take_front(*queue, limit, work.jobs); items != 0) {
        work.ticket = router_.start(backend, work.jobs[0].operation, items, chosen);
      }
      route_and_unlock(lock, now);
    }
    return work;
  }

  void finish(const Work& work) {
    std::unique_lock lock(mutex_);
    const auto now = Clock::now();
    router_.finish(work.ticket, now);
    route_and_unlock(lock, now);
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
    std::size_t items = 0;
    Backend backend = Backend::cpu;
    Clock::time_point chosen;  // Since when the next batch has been that back end's.
  };

  static constexpr std::size_t max_batch_bytes = std::size_t{1} << 26;

  // Leaves the job alone, and returns false, if its queue is full or the host has no memory.
  bool try_add(Job& job, Clock::time_point now) {
    Queue& queue = queues_[job.operation];
    const std::size_t items = queue.items + job.header.count;
    if (queue.items != 0 && items > queue_limit_) return false;
    job.accepted = now;
    try {
      queue.jobs.push_back(std::move(job));
    } catch (const std::bad_alloc&) {
      return false;
    }
    if (std::exchange(queue.items, items) == 0) queue.chosen = now;
    return true;
  }

  // Moves jobs into `batch`, and returns the number of their items.
  static std::size_t take_front(Queue& queue, std::size_t limit, std::vector<Job>& batch) {
    std::size_t items = 0;
    std::size_t bytes = 0;
    batch.reserve(std::min(queue.jobs.size(), limit));
    while (!queue.jobs.empty()) {
      Job& job = queue.jobs.front();
      const bool is_full = items + job.header.count > limit || bytes + job.cost > max_batch_bytes;
      if (is_full && !batch.empty()) break;
      queue.items -= job.header.count;
      if (!job.connection_slot->abandoned) {
        items += job.header.count;
        bytes += job.cost;
        batch.push_back(std::move(job));
      }
      queue.jobs.pop_front();
    }
    return items;
  }

  // Chooses each queue's back end anew, and wakes a worker of each back end that has a queue.
  void route_and_unlock(std::unique_lock<std::mutex>& lock, Clock::time_point now) {
    for (std::size_t i = 0; i < queues_.size(); ++i) {
      Queue& queue = queues_[i];
      if (queue.jobs.empty()) continue;
      const Backend backend = router_.choose(i, queue.items, now);
      if (std::exchange(queue.backend, backend) != backend) queue.chosen = now;
    }
    const bool for_cpu = longest_waiting(Backend::cpu) != nullptr;
    const bool for_gpu = longest_waiting(Backend::gpu) != nullptr;
    lock.unlock();  // A worker that woke under the lock would only sleep again.
    if (for_cpu) waiters(Backend::cpu).notify_one();
    if (for_gpu) waiters(Backend::gpu).notify_one();
  }

  Queue* longest_waiting(Backend backend) {
    Queue* found = nullptr;
    for (Queue& queue : queues_) {
      if (queue.jobs.empty() || queue.backend != backend) continue;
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
  Router router_;
  std::size_t queue_limit_;
  bool closed_ = false;
};

}  // namespace gapsbench
