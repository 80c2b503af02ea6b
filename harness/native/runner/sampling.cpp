// Implements sampling.hpp by registering a benchmark with manual time, and collecting its runs.

#include "runner/sampling.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <utility>

namespace gapsbench {
namespace {

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) {
        const auto iterations = static_cast<double>(run.iterations);
        samples.push_back({run.real_accumulated_time / iterations,
                           run.counters.at("allocation") / iterations,
                           run.counters.at("kernel") / iterations});
      }
    }
  }

  std::vector<Timing> samples;
};

}  // namespace

std::vector<Timing> sample(const std::function<Timing()>& timed, int repetitions, int iterations) {
  std::exception_ptr failure;  // The library does not expect exceptions to pass through it.
  const auto body = [&](benchmark::State& state) {
    double& allocation = state.counters["allocation"].value;
    double& kernel = state.counters["kernel"].value;
    while (state.KeepRunning()) {
      try {
        const Timing timing = failure ? Timing{} : timed();
        state.SetIterationTime(timing.total);
        allocation += timing.allocation;
        kernel += timing.kernel;
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers.
  benchmark::RegisterBenchmark("cell", body)
      ->UseManualTime()
      ->Iterations(iterations)
      ->Repetitions(repetitions);
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "cell");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  return std::move(collector.samples);
}

}  // namespace gapsbench
