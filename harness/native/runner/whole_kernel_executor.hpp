// The executor that runs a user's whole kernel, and trusts it in nothing.
//
// Before each timed run, the kernel computes a decoy: other inputs in the same buffers. So a kernel
// that keeps its last outputs gives wrong ones. After each run, its outputs must equal those of the
// first run, which the harness checks.
#pragma once

#include <memory>

#include "gapsbench/executors/executor.hpp"
#include "runner/guarded_records.hpp"

namespace gapsbench {

class WholeKernelExecutor final : public Executor {
 public:
  WholeKernelExecutor(const WholeKernel& kernel, const WholeKernelOperation& described,
                      std::span<const std::byte> base, std::unique_ptr<Place> place)
      : Executor(described.operation, base),
        kernel_(kernel),
        described_(described),
        place_(std::move(place)) {}

  ~WholeKernelExecutor() override { tear_down(); }

  bool on_gpu() const override { return kernel_.unit->on_gpu; }
  bool has_table() const override { return kernel_.setup != nullptr; }
  std::size_t table_bytes() const override { return table_bytes_; }
  std::uint64_t cache_hits() const override { return 0; }
  std::pmr::memory_resource* host_memory() override { return place_->host_memory(); }

  double fill_table() override {
    tear_down();
    const double seconds = wall_seconds([&] {
      const gapsbench_batch batch = without_records();
      table_bytes_ = kernel_.setup(&batch);
      require_no_error();
      place_->finish();
    });
    is_set_up_ = true;
    return seconds;
  }

  void poison_table() override {}  // The tables lie where only the kernel knows.

  // Gives the decoy for the selected batch. If `differs`, no right outputs can equal the decoy's.
  void set_decoy(std::span<const std::byte> records, int links, bool differs) {
    decoy_ = std::make_unique<Batch>(operation(), records, links, host_memory());
    decoy_differs_ = differs;
    first_outputs_.clear();
    timed_nonces_ = decoy_nonces_ = {};
  }

  void before_timed_run(Batch& batch, bool end_to_end) override {
    if (!decoy_) throw std::invalid_argument("a whole kernel is timed only with a decoy");
    if (timed_nonces_.key.empty()) {
      timed_nonces_ = nonces_for(batch, 0);
      decoy_nonces_ = nonces_for(*decoy_, 1);
    }
    compute_untimed(*decoy_, decoy_nonces_);
    timed_ = std::make_unique<GuardedRecords>(*place_, batch, 0);
    arguments_ = with_records(*timed_, timed_nonces_);
    if (!end_to_end) {
      timed_->upload();
      call(kernel_.convert_inputs);
    }
    place_->finish();
    has_snapshot_ = false;
  }

  double run_kernels(Batch& /*batch*/) override {
    const double seconds = place_->seconds([&] { call(kernel_.compute); }, [&] { snapshot(); });
    require_idle(seconds);
    return seconds;
  }

  Timing run_end_to_end(Batch& batch) override {
    if (!timed_) {
      compute_untimed(batch, nonces_for(batch, 0));
      return {};
    }
    Timing timing;
    timing.total = wall_seconds([&] {
      timed_->upload();
      const auto work = [&] { convert_and_compute(); };
      timing.kernel = place_->seconds(work, [&] { timed_->download(); });
    });
    require_idle(timing.total);
    return timing;
  }

  void after_timed_run(Batch& batch, bool end_to_end) override {
    const GuardedRecords records = *std::exchange(timed_, nullptr);
    if (!end_to_end) {
      call(kernel_.convert_outputs);
      records.download(has_snapshot_);
    }
    records.require_intact_guards();
    if (same(batch.outputs, first_outputs_)) return;

    const std::vector on_time(batch.outputs.begin(), batch.outputs.end());
    records.download();
    place_->finish();
    if (!same(batch.outputs, on_time)) throw still_running();
    records.require_all_written();
    if (decoy_differs_ && same(batch.outputs, decoy_->outputs)) {
      throw KernelFault("stale outputs", "it gave an earlier run's outputs for other inputs");
    }
    if (!first_outputs_.empty()) {
      throw KernelFault("wrong output", "its outputs for the same inputs differ from run to run");
    }
    first_outputs_ = on_time;
  }

  void abandon_timed_run() override { timed_.reset(); }

 protected:
  std::span<std::byte> work_ahead(Batch& /*blank*/) override { return {}; }

 private:
  struct Nonces {
    std::vector<std::uint8_t> key;
    std::vector<std::byte> of_items;
  };

  static bool same(std::span<const std::byte> a, std::span<const std::byte> b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
  }

  KernelFault still_running() const {
    return {on_gpu() ? "other stream" : "other thread",
            on_gpu() ? "its work went on after all that it had put on its stream was done"
                     : "its work went on after it had returned"};
  }

  void tear_down() {
    if (std::exchange(is_set_up_, false) && kernel_.teardown != nullptr) kernel_.teardown();
  }

  // A `variation` other than zero gives other nonces than our kernels would draw.
  Nonces nonces_for(const Batch& batch, std::uint32_t variation) {
    Launch launch = begin_batch(batch.count, batch.links, nullptr, nullptr, nullptr);
    launch.nonce_key[0] ^= variation;
    const auto* key = reinterpret_cast<const std::uint8_t*>(launch.nonce_key);
    Nonces nonces{{key, key + sizeof launch.nonce_key}, {}};
    if (described_.draw_nonce == nullptr) return nonces;
    nonces.of_items.resize(batch.count * nonce_bytes);
    for (std::size_t i = 0; i < batch.count; ++i) {
      described_.draw_nonce(&batch.inputs[batch.input_offset(i)], launch, i,
                            &nonces.of_items[i * nonce_bytes]);
    }
    return nonces;
  }

  gapsbench_batch without_records() const {
    gapsbench_batch batch{};
    batch.operation = operation().name;
    batch.shared = host_base();
    batch.shared_bytes = operation().sizes.base;
    batch.stream = place_->stream();
    return batch;
  }

  gapsbench_batch with_records(const GuardedRecords& records, const Nonces& nonces) const {
    gapsbench_batch batch = records.described(without_records());
    batch.nonce_key = nonces.key.data();
    if (!nonces.of_items.empty()) batch.nonces = records.upload_nonces(nonces.of_items.data());
    return batch;
  }

  void require_no_error() const {
    const char* error = kernel_.error == nullptr ? nullptr : kernel_.error();
    if (error != nullptr) throw KernelFault("crash", std::string("it failed with: ") + error);
  }

  void call(decltype(WholeKernel::compute) step) const {
    if (step != nullptr) step(&arguments_);
    require_no_error();
  }

  void convert_and_compute() const {
    for (const auto step : {kernel_.convert_inputs, kernel_.compute, kernel_.convert_outputs}) {
      call(step);
    }
  }

  void compute_untimed(Batch& batch, const Nonces& nonces) {
    for (std::size_t first = 0; first < batch.count;) {
      const GuardedRecords records(*place_, batch, first);
      arguments_ = with_records(records, nonces);
      records.upload();
      // Each step finishes before the next, so that only the timed runs judge the use of streams.
      for (const auto step : {kernel_.convert_inputs, kernel_.compute, kernel_.convert_outputs}) {
        place_->finish();
        call(step);
      }
      place_->finish();
      records.download();
      records.require_intact_guards();
      records.require_all_written();
      first += records.count();
    }
  }

  // Keeps the outputs as they are at the moment at which the time ends.
  void snapshot() {
    if (has_snapshot_ || kernel_.convert_outputs != nullptr) return;
    timed_->take_snapshot();
    has_snapshot_ = true;
  }

  // Finds work on another stream that no snapshot shows. One long wait may be the host's fault.
  void require_idle(double timed_seconds) {
    const bool was_busy = place_->finish() > 1e-4 + 0.01 * timed_seconds;
    busy_runs_ = was_busy ? busy_runs_ + 1 : 0;
    if (busy_runs_ == 3) throw still_running();
  }

  const WholeKernel& kernel_;
  const WholeKernelOperation& described_;
  std::unique_ptr<Place> place_;  // It comes before the decoy, whose memory it may own.
  std::unique_ptr<Batch> decoy_;
  std::unique_ptr<GuardedRecords> timed_;  // Set from before a timed run until after it.
  gapsbench_batch arguments_{};
  Nonces timed_nonces_, decoy_nonces_;
  std::vector<std::byte> first_outputs_;
  std::size_t table_bytes_ = 0;
  int busy_runs_ = 0;
  bool is_set_up_ = false, decoy_differs_ = false, has_snapshot_ = false;
};

inline std::unique_ptr<Executor> make_executor(const WholeKernel& kernel, const std::string& name,
                                               std::span<const std::byte> base) {
  std::unique_ptr<Place> place = std::make_unique<Host>();
  if (kernel.unit->on_gpu) {
#ifdef GAPSBENCH_WITH_CUDA
    place = std::make_unique<Card>();
#else
    throw std::invalid_argument("this program was built without CUDA");
#endif
  }
  return std::make_unique<WholeKernelExecutor>(kernel, kernel.find(name), base, std::move(place));
}

}  // namespace gapsbench
