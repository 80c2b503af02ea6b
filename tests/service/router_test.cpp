// Tests the router without a fixed eta, on back ends whose latencies the test makes up.

#include "server/router.hpp"

#include <gtest/gtest.h>

#include <random>

namespace gapsbench {
namespace {

class MadeUpHost : public testing::Test {
 protected:
  static constexpr std::size_t cpu_batch = 256;
  static constexpr double allowed_loss = 1.15;

  // The CPU has eight threads, and the GPU takes as long for any of these batches.
  double milliseconds(Backend backend, std::size_t items) const {
    const std::size_t per_thread = (items + 7) / 8;
    return backend == Backend::gpu ? gpu_batch : cpu_item * static_cast<double>(per_thread);
  }

  // Computes a lone frame, and returns its latency over that of the better back end. A back end is
  // slower when it has been idle, and one batch in twenty is disturbed.
  double lone_frame(std::size_t items) {
    const Backend backend = router.choose(0, items, now);
    double took = milliseconds(backend, items) * std::uniform_real_distribution(1.0, 1.05)(random);
    if (std::exchange(last, backend) != backend) took *= 1.5;
    if (random() % 20 == 0) took *= 4;
    const Router::Ticket ticket = router.start(backend, 0, items, now);
    router.finish(ticket, now += in_seconds(took / 1e3));
    const double best =
        std::min(milliseconds(Backend::cpu, items), milliseconds(Backend::gpu, items));
    return milliseconds(backend, items) / best;
  }

  // The mean of lone_frame over many frames, whose sizes are drawn from this range.
  double mean_loss(int frames, std::size_t least, std::size_t most) {
    double sum = 0;
    for (int i = 0; i < frames; ++i) sum += lone_frame(least + random() % (most - least + 1));
    return sum / frames;
  }

  double cpu_item = 0.4, gpu_batch = 1.1;
  std::vector<ServedOperation> operations{1};
  Router router{operations, cpu_batch, 2};
  Clock::time_point now;
  Backend last = Backend::cpu;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): tests are seeded.
};

TEST_F(MadeUpHost, LoneFramesOfEverySizeGoToTheBetterSide) {
  for (const std::size_t items : {1, 8, 16, 17, 24, 32, 128, 256, 257, 65536, 12, 20}) {
    EXPECT_LT(mean_loss(500, items, items), allowed_loss) << items;
  }
}

TEST_F(MadeUpHost, FramesOfManySizesTogetherLoseLittleByTheTries) {
  EXPECT_LT(mean_loss(20'000, 1, cpu_batch), allowed_loss);
}

TEST_F(MadeUpHost, TheChoiceFollowsACpuThatBecomesFasterOrSlower) {
  for (const double milliseconds : {0.6, 0.2, 0.6}) {
    cpu_item = milliseconds;
    mean_loss(500, 24, 24);
    EXPECT_LT(mean_loss(500, 24, 24), allowed_loss) << milliseconds;
  }
}

TEST_F(MadeUpHost, TheCpuNeverTriesMoreThanItsBatch) {
  cpu_item = 0;
  mean_loss(10, cpu_batch, cpu_batch);
  EXPECT_EQ(router.choose(0, cpu_batch, now), Backend::cpu);
  EXPECT_EQ(router.choose(0, cpu_batch + 1, now), Backend::gpu);
}

TEST_F(MadeUpHost, AQueueWaitsForABusyCpuOnlyIfThatIsQuickerThanTheGpu) {
  // A long batch on the GPU puts all that follows under load, and leaves a stream free.
  router.start(Backend::gpu, 0, cpu_batch + 1, now);
  mean_loss(50, 1, 1);
  mean_loss(50, 16, 16);
  const Router::Ticket running = router.start(Backend::cpu, 0, 16, now);
  EXPECT_EQ(router.choose(0, 1, now), Backend::gpu);
  EXPECT_EQ(router.choose(0, 1, running.expected_end), Backend::cpu);
  EXPECT_EQ(router.choose(0, 1, running.expected_end + in_seconds(0.002)), Backend::gpu);
}

TEST_F(MadeUpHost, AShortQueueDoesNotWaitForLongBatchesOnAllStreams) {
  constexpr std::size_t many = 65536;
  router.start(Backend::gpu, 0, many, now + in_seconds(10));
  gpu_batch = 20;
  mean_loss(3, many, many);
  gpu_batch = 1.1;
  mean_loss(200, 64, 64);
  EXPECT_EQ(router.choose(0, 64, now), Backend::gpu);
  router.start(Backend::gpu, 0, many, now);
  EXPECT_EQ(router.choose(0, 64, now), Backend::cpu);
}

TEST_F(MadeUpHost, TimesUnderLoadDoNotMisleadAfterIt) {
  const Router::Ticket load = router.start(Backend::gpu, 0, cpu_batch + 1, now);
  gpu_batch = 10;
  mean_loss(100, 64, 64);
  router.finish(load, now);
  gpu_batch = 1.1;
  EXPECT_LT(mean_loss(200, 64, 64), allowed_loss);
}

}  // namespace
}  // namespace gapsbench
