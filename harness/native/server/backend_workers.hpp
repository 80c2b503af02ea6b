// The worker threads of one back end, which take batches from the dispatcher and compute them.
#pragma once

#include <iostream>
#include <thread>

#include "runner/unit_loader.hpp"
#include "server/dispatcher.hpp"
#include "server/mailbox.hpp"

namespace gapsbench {

struct WorkerOptions {
  Backend backend;
  std::size_t workers;          // On a GPU, this is c2 of Guess.
  std::size_t batches_at_once;  // On a GPU, this is g of Guess.
  unsigned threads_per_batch;   // The threads that share one of the CPU's batches.
  std::size_t max_batch_items;
  std::size_t nonces;  // How many nonces a signer prepares at a time.
};

class BackendWorkers {
  struct CountedExecutor {
    std::unique_ptr<Executor> executor;
    std::uint64_t counted_hits = 0;  // The cache's hits that are in the counters already.
  };

  // What computes one batch at a time: an executor for each operation, with its own streams,
  // identity cache and nonces. On a GPU, all sets share the tables.
  using ExecutorSet = std::vector<CountedExecutor>;

 public:
  BackendWorkers(std::span<const ServedOperation> operations, Dispatcher& dispatcher,
                 const WorkerOptions& options)
      : operations_(operations),
        dispatcher_(dispatcher),
        options_(options),
        sets_(options.batches_at_once) {
    for (ExecutorSet& set : sets_) {
      for (std::size_t i = 0; i < operations.size(); ++i) {
        const Executor* first = &set == sets_.data() ? nullptr : sets_[0][i].executor.get();
        const Operation& op = *operations[i].on(options.backend);
        set.push_back({make_executor(op, operations[i].base, options.threads_per_batch, first)});
        if (op.sizes.table != 0) set.back().executor->fill_table();
      }
      while (prepare_nonces(set)) {
      }
      idle_.push_back(&set);
    }
  }

  // Starts the threads, which end when the dispatcher is closed.
  void start() {
    while (threads_.size() < options_.workers) threads_.emplace_back([this] { run(); });
  }

 private:
  // A worker's loop. The worker releases its executors before it writes the replies, so that
  // another worker can use them meanwhile.
  void run() {
    Executor& any = *sets_[0][0].executor;
    Batch batch(any.operation(), any.host_memory());
    for (bool open = true; open;) {
      ExecutorSet& set = acquire();
      Work work = dispatcher_.pop_batch(options_.backend, options_.max_batch_items);
      std::vector<Job>& jobs = work.jobs;
      const bool computed = succeeds([&] {
        if (!jobs.empty()) {
          compute(set[jobs[0].operation], jobs, batch);
        } else if (!prepare_nonces(set)) {
          open = dispatcher_.wait(options_.backend);
        }
      });
      if (!computed && jobs.empty()) open = dispatcher_.wait(options_.backend);
      release(set);
      if (!jobs.empty()) dispatcher_.finish(work);
      answer(jobs, computed ? &batch : nullptr);
      batch.reset(any.operation());  // Wipes the records now, and not when the next batch comes.
    }
  }

  template <class Action>
  static bool succeeds(const Action& action) {
    try {
      action();
      return true;
    } catch (const std::exception& failure) {
      std::cerr << "a batch failed: " << failure.what() << '\n';
      return false;
    }
  }

  void compute(CountedExecutor& counted, const std::vector<Job>& jobs, Batch& batch) const {
    Executor& executor = *counted.executor;
    batch.reset(executor.operation());
    for (const Job& job : jobs) batch.append(job.bytes);
    executor.run_end_to_end(batch);
    const std::uint64_t hits = executor.cache_hits();
    OperationCounters& counters = *operations_[jobs[0].operation].counters;
    counters.items += batch.count;
    counters.cache_hits += hits - std::exchange(counted.counted_hits, hits);
  }

  // Prepares new nonces for one signer that has few left. Returns whether there was such a signer.
  bool prepare_nonces(const ExecutorSet& set) const {
    const auto running_low = std::ranges::find_if(set, [&](const CountedExecutor& counted) {
      const auto& executor = counted.executor;
      return executor->operation().works_ahead && 4 * executor->prepared() < options_.nonces;
    });
    if (running_low != set.end()) running_low->executor->prepare(options_.nonces);
    return running_low != set.end();
  }

  // Posts each job's reply to its network thread. `batch` is null if computing it has failed.
  void answer(std::vector<Job>& jobs, const Batch* batch) const {
    std::size_t first = 0;
    for (Job& job : jobs) {
      if (!succeeds([&] { job.bytes = reply_to(job, batch, first); })) {
        job.bytes = reply_to(job, nullptr, first);
      }
      first += job.header.count;
    }
    for (const Job& unposted : jobs) {
      Mailbox* const mailbox = unposted.mailbox;
      if (mailbox == nullptr) continue;
      mailbox->post([&](Mailbox::Mail& mail) {
        for (Job& job : jobs) {
          if (job.mailbox != mailbox) continue;
          job.mailbox = nullptr;
          mail.answered.push_back(std::move(job));
        }
      });
    }
  }

  // The reply frame of the job whose items begin at the index `first` of the batch.
  Bytes reply_to(const Job& job, const Batch* batch, std::size_t first) const {
    Header header = job.header.refusal(ReplyStatus::failed);
    Bytes reply(sizeof header);
    if (batch != nullptr) {
      reply = items_of(job, *batch, first);
      header = job.header;
      header.backend = options_.backend;
      header.bytes = reply.size() - sizeof header;
    }
    std::memcpy(reply.data(), &header, sizeof header);
    return reply;
  }

  // The job's reply items, after room for a header. An item takes at most its record and a status.
  Bytes items_of(const Job& job, const Batch& batch, std::size_t first) const {
    const std::size_t count = job.header.count;
    const std::size_t records = batch.output_offset(first + count) - batch.output_offset(first);
    ByteWriter reply(sizeof(Header) + records + 4 * count);
    reply.skip(sizeof(Header));
    const ReplyFormat& format = operations_[job.operation].reply;
    for (std::size_t i = first; i < first + count; ++i) {
      format.add_item(ByteView(batch.outputs).subspan(batch.output_offset(i)), reply);
    }
    return reply.finish();
  }

  ExecutorSet& acquire() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return !idle_.empty(); });
    ExecutorSet* set = idle_.back();
    idle_.pop_back();
    return *set;
  }

  void release(ExecutorSet& set) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(&set);
    freed_.notify_one();
  }

  std::span<const ServedOperation> operations_;
  Dispatcher& dispatcher_;
  WorkerOptions options_;
  std::vector<ExecutorSet> sets_;
  std::vector<ExecutorSet*> idle_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::vector<std::jthread> threads_;
};

}  // namespace gapsbench
