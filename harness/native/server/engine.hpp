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
  struct Station {
    std::unique_ptr<Executor> executor;
    std::uint64_t counted_hits = 0;
  };

  using Executors = std::vector<Station>;

 public:
  Engine(std::span<const Offered> offered, Dispatcher& dispatcher, const EngineOptions& options)
      : offered_(offered), dispatcher_(dispatcher), options_(options), units_(options.units) {
    for (Executors& unit : units_) {
      for (std::size_t i = 0; i < offered.size(); ++i) {
        const Executor* first = &unit == units_.data() ? nullptr : units_[0][i].executor.get();
        const Operation& op = *(options.side == Side::cpu ? offered[i].on_cpu : offered[i].on_gpu);
        unit.push_back({make_executor(op, offered[i].base, options.cpu_threads, first)});
        if (op.sizes.table != 0) unit.back().executor->fill_table();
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
    Executor& any = *units_[0][0].executor;
    Batch batch(any.operation(), any.host_memory());
    for (bool open = true; open;) {
      Executors& unit = acquire();
      std::vector<Job> jobs = dispatcher_.take(options_.side, options_.batch);
      const bool computed = succeeds([&] {
        if (!jobs.empty()) {
          compute(unit[jobs[0].offered], jobs, batch);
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

  void compute(Station& station, const std::vector<Job>& jobs, Batch& batch) const {
    Executor& executor = *station.executor;
    batch.reset(executor.operation());
    for (const Job& job : jobs) batch.append(job.bytes);
    executor.serve(batch);
    const std::uint64_t hits = executor.cache_hits();
    Counters& counters = *offered_[jobs[0].offered].counters;
    counters.items += batch.count;
    counters.cache_hits += hits - std::exchange(station.counted_hits, hits);
  }

  // For one signer that runs low. Returns whether there was one.
  bool prepare_nonces(const Executors& unit) const {
    const auto low = std::ranges::find_if(unit, [&](const Station& station) {
      const auto& executor = station.executor;
      return executor->operation().works_ahead && 4 * executor->prepared() < options_.nonces;
    });
    if (low != unit.end()) low->executor->prepare(options_.nonces);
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
      reply = items_of(job, *batch, first);
      header = job.header;
      header.side = options_.side;
      header.bytes = reply.size() - sizeof header;
    }
    std::memcpy(reply.data(), &header, sizeof header);
    return reply;
  }

  // After room for a header. An item is at most its record and a status.
  Bytes items_of(const Job& job, const Batch& batch, std::size_t first) const {
    const std::size_t count = job.header.count;
    const std::size_t records = batch.output_offset(first + count) - batch.output_offset(first);
    Filling reply(sizeof(Header) + records + 4 * count);
    reply.skip(sizeof(Header));
    const ReplyShape& shape = offered_[job.offered].reply;
    for (std::size_t i = first; i < first + count; ++i) {
      shape.add_item(ByteView(batch.outputs).subspan(batch.output_offset(i)), reply);
    }
    return reply.finish();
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
