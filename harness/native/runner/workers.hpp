// Threads that outlive a batch, as a service's would.
#pragma once

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace gapsbench {

// The caller is worker 0.
class Workers {
 public:
  using Task = std::function<void(unsigned worker)>;

  explicit Workers(unsigned count) : turns_(count) {
    try {
      for (unsigned worker = 1; worker < count; ++worker) {
        threads_.emplace_back([this, worker] { serve(worker); });
      }
    } catch (const std::system_error& failure) {
      stop();
      throw std::runtime_error("cannot start " + std::to_string(count) +
                               " threads: " + failure.what());
    }
  }

  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { stop(); }

  unsigned size() const { return turns_.size(); }

  pthread_t handle(unsigned worker) {
    return worker == 0 ? pthread_self() : threads_[worker - 1].native_handle();
  }

  // Runs the task on the first `count` workers, and waits for them. It must not throw.
  void run(unsigned count, const Task& task) {
    start(count, &task);
    task(0);
    for (unsigned left = busy_; left != 0; left = busy_) await_change(busy_, left);
  }

 private:
  using Counter = std::atomic<unsigned>;

  struct alignas(64) Turn {
    Counter number;
  };

  // Polls before it sleeps, as the CUDA driver does for the GPU.
  static void await_change(const Counter& counter, unsigned old) {
    const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (counter == old && std::chrono::steady_clock::now() < patience) {
    }
    counter.wait(old);
  }

  void start(unsigned count, const Task* task) {
    task_ = task;
    busy_ = count - 1;
    for (unsigned worker = 1; worker < count; ++worker) {
      ++turns_[worker].number;
      turns_[worker].number.notify_one();
    }
  }

  void stop() {
    start(size(), nullptr);
    for (std::thread& thread : threads_) thread.join();
  }

  void serve(unsigned worker) {
    for (unsigned done = 0;; ++done) {
      await_change(turns_[worker].number, done);
      if (task_ == nullptr) return;
      (*task_)(worker);
      if (--busy_ == 0) busy_.notify_one();
    }
  }

  std::vector<Turn> turns_;
  std::vector<std::thread> threads_;
  const Task* task_ = nullptr;
  Counter busy_ = 0;
};

}  // namespace gapsbench
