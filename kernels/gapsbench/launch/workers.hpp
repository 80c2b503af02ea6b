// A pool of threads that stay alive from one batch to the next, as those of a service would.
#pragma once

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace gapsbench {

// The number of cores on which this process may run.
inline unsigned allowed_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// The thread that calls `run` is worker 0, so a pool of `count` workers starts count - 1 threads.
class Workers {
 public:
  using Task = std::function<void(unsigned worker)>;

  explicit Workers(unsigned count) : tasks_given_(count) { start_threads(); }

  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() {
    forget_threads_of_parent();
    stop();
  }

  // Starts the threads anew if this process is a child of fork(), which copies none of them.
  void restart_after_fork() {
    if (forget_threads_of_parent()) start_threads();
  }

  unsigned size() const { return tasks_given_.size(); }

  pthread_t handle(unsigned worker) {
    return worker == 0 ? pthread_self() : threads_[worker - 1].native_handle();
  }

  // Runs the task on the first `count` workers, and waits for them. The task must not throw.
  void run(unsigned count, const Task& task) {
    start(count, &task);
    task(0);
    for (unsigned left = busy_; left != 0; left = busy_) await_change(busy_, left);
  }

 private:
  using Counter = std::atomic<unsigned>;

  // The number of tasks that one worker has been given, in a cache line of its own.
  struct alignas(64) TaskCount {
    Counter number;
  };

  void start_threads() {
    for (TaskCount& given : tasks_given_) given.number = 0;
    try {
      for (unsigned worker = 1; worker < size(); ++worker) {
        threads_.emplace_back([this, worker] { work(worker); });
      }
    } catch (const std::system_error& failure) {
      stop();
      throw std::runtime_error("cannot start " + std::to_string(size()) +
                               " threads: " + failure.what());
    }
    process_ = getpid();
  }

  // Returns whether the threads were another process's. These can be neither joined nor detached.
  bool forget_threads_of_parent() {
    if (process_ == getpid()) return false;
    for (std::thread& thread : threads_) std::construct_at(&thread);
    threads_.clear();
    return true;
  }

  // Waits until the counter differs from `old`. It polls before it sleeps, as the CUDA driver does
  // when it waits for the GPU.
  static void await_change(const Counter& counter, unsigned old) {
    const auto end_of_polling = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (counter == old && std::chrono::steady_clock::now() < end_of_polling) {
    }
    counter.wait(old);
  }

  // Wakes the first `count` workers. A null task tells them to end.
  void start(unsigned count, const Task* task) {
    task_ = task;
    busy_ = count - 1;
    for (unsigned worker = 1; worker < count; ++worker) {
      ++tasks_given_[worker].number;
      tasks_given_[worker].number.notify_one();
    }
  }

  void stop() {
    start(size(), nullptr);
    for (std::thread& thread : threads_) thread.join();
    threads_.clear();
  }

  void work(unsigned worker) {
    for (unsigned done = 0;; ++done) {
      await_change(tasks_given_[worker].number, done);
      if (task_ == nullptr) return;
      (*task_)(worker);
      if (--busy_ == 0) busy_.notify_one();
    }
  }

  std::vector<TaskCount> tasks_given_;
  std::vector<std::thread> threads_;
  const Task* task_ = nullptr;
  Counter busy_ = 0;
  pid_t process_ = 0;  // The process in which the threads run.
};

}  // namespace gapsbench
