// Tests the GPU's executor on a mock of the CUDA runtime, with host functions in place of kernels.

#include <gtest/gtest.h>

#ifndef GAPSBENCH_WITH_CUDA
#define GAPSBENCH_WITH_CUDA
#endif
#include "gapsbench/executors/cuda_executor.hpp"
#include "runner/slot.hpp"

// The runner declares these two functions itself, so the mock's header lacks them.
cudaError_t cudaProfilerStart() {
  mock_cuda::profiling = true;
  return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
  mock_cuda::profiling = false;
  return cudaSuccess;
}

namespace gapsbench {

cudaError_t launch_end_of_profile() {
  mock_cuda::launch("end_of_profile");
  return cudaSuccess;
}

namespace {

constexpr unsigned block = 128;
constexpr int resident_blocks = 3;
constexpr std::byte answer{42};

struct SeenLaunch {
  unsigned count, blocks;
  std::size_t scratch_bytes;
};

std::vector<SeenLaunch> launches;
bool kernel_writes = true;

void kernel(const Launch& launch, unsigned blocks, void* /*stream*/) {
  mock_cuda::launch("of " + std::to_string(launch.count));
  launches.push_back({launch.count, blocks, mock_cuda::size_of(launch.scratch)});
  if (kernel_writes) std::fill_n(launch.outputs, launch.count, answer);
}

class CudaExecutorTest : public testing::Test {
 protected:
  CudaExecutorTest() {
    launches.clear();
    kernel_writes = true;
    mock_cuda::profiled.clear();
    operation.sizes.input = operation.sizes.output = operation.sizes.scratch = 1;
    operation.kernels[operation.kernel_count++] = {kernel, [] { return resident_blocks; }};
    operation.gpu.block = block;
  }

  ~CudaExecutorTest() override {
    mock_cuda::memset_time = {};
    mock_cuda::has_watchdog = false;
    mock_cuda::free_bytes = SIZE_MAX;
  }

  Slot open(std::size_t items, const std::string& timing) const {
    Slot slot(std::make_unique<CudaExecutor>(operation, std::span<const std::byte>()));
    slot.select(1, std::vector<std::byte>(items), timing);
    return slot;
  }

  Operation operation{};
};

TEST_F(CudaExecutorTest, AnItemOnSeveralThreadsGetsThemAllAndTheirScratch) {
  operation.gpu.threads_per_item = 4;
  open(1001, "kernel").run();
  EXPECT_EQ(launches.at(0).blocks, 32U);
  EXPECT_EQ(launches.at(0).scratch_bytes, 4032U);  // Scratch space is rounded up to whole warps.
}

TEST_F(CudaExecutorTest, AWaveIsTheItemsThatFillTheCardOnce) {
  operation.gpu.threads_per_item = 4;
  operation.gpu.chunking = Chunking::waves;
  open(1001, "end_to_end").run();
  constexpr unsigned blocks = mock_cuda::multiprocessors * resident_blocks;
  EXPECT_EQ(launches.at(0).blocks, blocks);
  EXPECT_EQ(launches.at(0).count, blocks * block / 4);
}

TEST_F(CudaExecutorTest, AKernelThatWritesNothingGivesNoEarlierAnswers) {
  for (const bool pooled : {false, true}) {
    for (const char* timing : {"kernel", "end_to_end"}) {
      operation.gpu.pooled = pooled;
      kernel_writes = true;
      Slot slot = open(100, timing);
      slot.run();
      EXPECT_EQ(std::ranges::count(slot.finished_batch().outputs, answer), 100);
      kernel_writes = false;
      slot.run();
      EXPECT_EQ(std::ranges::count(slot.finished_batch().outputs, poison), 100) << timing << pooled;
    }
  }
}

TEST_F(CudaExecutorTest, PoisoningIsNotTimed) {
  Slot slot = open(100, "end_to_end");
  mock_cuda::memset_time = std::chrono::milliseconds(50);
  double timed = 1;
  const double whole = wall_seconds([&] { timed = slot.run().total; });
  EXPECT_GE(whole - timed, 0.1);  // Two buffers are poisoned: the outputs and the scratch.
}

TEST_F(CudaExecutorTest, AProfilerSeesEveryTimedLaunchAndNoOther) {
  operation.kernels[operation.kernel_count++] = operation.kernels[0];
  operation.works_ahead = operation.prepares = true;
  operation.sizes.state = 1;
  Slot slot = open(100, "kernel");
  slot.prime(std::vector<std::byte>(7));
  slot.profile_next_run();
  slot.run();
  EXPECT_EQ(launches.size(), 6U);  // Priming, preparing and timing each launch both kernels.
  slot.run();
  const std::vector<std::string> expected{"of 100", "of 100", "end_of_profile"};
  EXPECT_EQ(mock_cuda::profiled, expected);
}

constexpr unsigned wave = mock_cuda::multiprocessors * resident_blocks * block;

TEST_F(CudaExecutorTest, ABatchBeyondTheFreeMemoryIsRefusedAndATimedRunDoesNotAsk) {
  mock_cuda::free_bytes = 1000;
  EXPECT_THROW(open(1001, "kernel"), std::bad_alloc);
  Slot slot = open(500, "end_to_end");  // It allocates anew in each run.
  slot.run();
  const int queries = mock_cuda::memory_queries;
  slot.run();
  EXPECT_EQ(mock_cuda::memory_queries, queries);
}

TEST_F(CudaExecutorTest, UnderAWatchdogLaunchesAreWholeWavesThatTakeHalfASecondAtMost) {
  Launch launch{};
  launch.count = 2 * wave;
  EXPECT_GT(LaunchLimit(wave).items(launch), std::size_t{1} << 40);
  mock_cuda::has_watchdog = true;
  LaunchLimit limit(wave);
  EXPECT_EQ(limit.items(launch), wave);
  limit.record(launch, 0.3);
  EXPECT_EQ(limit.items(launch), 3 * wave);
  limit.record(launch, 3);
  EXPECT_EQ(limit.items(launch), wave);
  limit.record(launch, 0.002);
  launch.links = 1000;
  EXPECT_EQ(limit.items(launch), wave);  // A short chain's time says nothing about a long one.
}

// Writes to each output the item's index in its batch, plus the first byte of its input.
void numbering(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  launches.push_back({launch.count, 0, 0});
  const RecordOffsets* offsets = launch.offsets;
  for (unsigned i = 0; i < launch.count; ++i) {
    const std::size_t in =
        offsets != nullptr ? (offsets[i].input - offsets->input) * record_step : i;
    const std::size_t out =
        offsets != nullptr ? (offsets[i].output - offsets->output) * record_step : i;
    launch.outputs[out] = static_cast<std::byte>(launch.first_item + i +
                                                 std::to_integer<unsigned>(launch.inputs[in]));
  }
}

TEST_F(CudaExecutorTest, ASplitBatchGivesTheSameOutputs) {
  operation.kernels[0].launch = numbering;
  std::vector<std::byte> records;
  for (unsigned i = 0; i < 3 * wave; ++i) {
    records.resize(records.size() + (1 + i % 5) * record_step, static_cast<std::byte>(1 + i % 5));
  }
  const auto outputs = [&](bool has_watchdog) {
    launches.clear();
    mock_cuda::has_watchdog = has_watchdog;
    CudaExecutor executor(operation, {});
    Batch batch(operation, records, 1, executor.host_memory());
    executor.run_end_to_end(batch);
    EXPECT_EQ(launches.at(0).count, has_watchdog ? wave : batch.count);
    return std::vector(batch.outputs.begin(), batch.outputs.end());
  };
  EXPECT_EQ(outputs(true), outputs(false));
  operation.record_sizes = [](const std::byte* input) {
    return RecordOffsets{std::to_integer<unsigned>(*input), 6 - std::to_integer<unsigned>(*input)};
  };
  EXPECT_EQ(outputs(true), outputs(false));
}

// Stands for a signer: it writes to all its working memory, and copies its state to its output.
void signer(const Launch& launch, unsigned /*blocks*/, void* /*stream*/) {
  auto* states = static_cast<std::byte*>(launch.states);
  if (launch.part != Part::rest) std::fill_n(states, launch.count, answer);
  std::copy_n(states, launch.count, launch.outputs);
  for (void* memory : {launch.scratch, launch.work, launch.host_work}) {
    std::fill_n(static_cast<std::byte*>(memory), launch.count, answer);
  }
}

TEST_F(CudaExecutorTest, WipingLeavesOnlyThePreparedItemsThatAreStillToBeUsed) {
  operation.kernels[0].launch = signer;
  operation.works_ahead = operation.gpu.pooled = operation.wipes = true;
  operation.sizes.state = operation.sizes.work = operation.sizes.host_work = 1;
  operation.sizes.base = 16;
  operation.gpu.chunking = Chunking::shares;
  operation.gpu.streams = 3;
  mock_cuda::blocks.clear();
  const std::vector<std::byte> secrets(100, answer);
  {
    CudaExecutor executor(operation, std::span(secrets).first(16));
    executor.prepare(250);
    for (const int left : {150, 50, 50}) {  // The third batch finds too few, and takes none.
      Batch batch(operation, secrets, 1, executor.host_memory());
      executor.run_end_to_end(batch);
      EXPECT_EQ(std::ranges::count(batch.outputs, answer), 100);
      EXPECT_EQ(mock_cuda::count(answer), 16 + left);
    }
  }
  EXPECT_EQ(mock_cuda::count(answer), 0);
}

}  // namespace
}  // namespace gapsbench
