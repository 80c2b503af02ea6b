// One side's threads, which take batches from the dispatcher. A unit is what computes one batch at
// a time: it has an executor for each operation, with its own streams, identity cache and nonces.
// All units share the tables.
#pragma once

#include <iostream>
#include <thread>

#include "runner/loading.hpp"
#include "server/dispatcher.hpp"

namespace gapsbench {

struct EngineOptions {
  Side side;
  std::size_t threads, units;  // On a GPU, c2 and g of Guess.
  unsigned cpu_threads;        // That share a CPU's batch.
  std::size_t batch;           // Its most items.
  std::size_t nonces;          // That a signer prepares at a time.
};

class Engine {
  using Executors = std::vector<std::unique_ptr<Executor>>;

 public:
  Engine(std::span<const Offered> offered, Dispatcher& dispatcher, const EngineOptions& options)
      : offered_(offered), dispatcher_(dispatcher), options_(options), units_(options.units) {
    for (Executors& unit : units_) {
      for (std::size_t i = 0; i < offered.size(); ++i) {
        const Executor* first = &unit == units_.data() ? nullptr : units_[0][i].get();
        const Operation& op = *(options.side == Side::cpu ? offered[i].on_cpu : offered[i].on_gpu);
        unit.push_back(make_executor(op, offered[i].base, options.cpu_threads, first));
        if (op.sizes.table != 0) unit.back()->fill_table();
      }
      while (prepare_nonces(unit)) {
      }
      idle_.push_back(&unit);
    }
  }

  // They end when the dispatcher is closed.
  void start() {
    while (threads_.size() < options_.threads) threads_.emplace_back([this] { work(); });
  }

 private:
  // A thread gives its unit back before it writes the replies, so that another can use it.
  void work() {
    Batch batch(units_[0][0]->operation(), units_[0][0]->host_memory());
    for (bool open = true; open;) {
      Executors& unit = acquire();
      std::vector<Job> jobs = dispatcher_.take(options_.side, options_.batch);
      const bool computed = succeeds([&] {
        if (!jobs.empty()) {
          compute(*unit[jobs[0].offered], jobs, batch);
        } else if (!prepare_nonces(unit)) {
          open = dispatcher_.wait(options_.side);
        }
      });
      if (!computed && jobs.empty()) open = dispatcher_.wait(options_.side);
      release(unit);
      answer(jobs, computed ? &batch : nullptr);
    }
  }

  template <class Work>
  static bool succeeds(const Work& work) {
    try {
      work();
      return true;
    } catch (const std::exception& failure) {
      std::cerr << "a batch failed: " << failure.what() << '\n';
      return false;
    }
  }

  static void compute(Executor& executor, const std::vector<Job>& jobs, Batch& batch) {
    batch.reset(executor.operation());
    for (const Job& job : jobs) batch.append(job.bytes);
    executor.serve(batch);
  }

  // For one signer that runs low. Returns whether there was one.
  bool prepare_nonces(const Executors& unit) const {
    const auto low = std::ranges::find_if(unit, [&](const auto& executor) {
      return executor->operation().works_ahead && 4 * executor->prepared() < options_.nonces;
    });
    if (low != unit.end()) (*low)->prepare(options_.nonces);
    return low != unit.end();
  }

  void answer(std::vector<Job>& jobs, const Batch* batch) const {
    std::size_t first = 0;
    for (Job& job : jobs) {
      if (!succeeds([&] { job.bytes = reply_to(job, batch, first); })) {
        job.bytes = reply_to(job, nullptr, first);
      }
      first += job.header.count;
    }
    std::ranges::sort(jobs, {}, [](const Job& job) { return std::pair(job.home, job.accepted); });
    for (auto next = jobs.begin(); next != jobs.end();) {
      Mailbox* home = next->home;
      home->post([&](Mailbox::Mail& mail) {
        while (next != jobs.end() && next->home == home)
          mail.answered.push_back(std::move(*next++));
      });
    }
  }

  Bytes reply_to(const Job& job, const Batch* batch, std::size_t first) const {
    Header header = job.header.refused(Verdict::failed);
    Bytes reply(sizeof header);
    if (batch != nullptr) {
      const std::size_t last = first + job.header.count;
      reply.reserve(sizeof header + batch->output_offset(last) - batch->output_offset(first));
      for (std::size_t i = first; i < last; ++i) {
        const ByteView record = ByteView(batch->outputs).subspan(batch->output_offset(i));
        offered_[job.offered].reply.add_item(record, reply);
      }
      header = job.header;
      header.side = options_.side;
      header.bytes = reply.size() - sizeof header;
    }
    std::memcpy(reply.data(), &header, sizeof header);
    return reply;
  }

  Executors& acquire() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !idle_.empty(); });
    Executors* unit = idle_.back();
    idle_.pop_back();
    return *unit;
  }

  void release(Executors& unit) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(&unit);
    freed_.notify_one();
  }

  std::span<const Offered> offered_;
  Dispatcher& dispatcher_;
  EngineOptions options_;
  std::vector<Executors> units_;
  std::vector<Executors*> idle_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::jthread> threads_;
};

}  // namespace gapsbench
