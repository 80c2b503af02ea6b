// Tests that the host's model of the carry flag aborts on chains that would clash on a GPU.

#include "gapsbench/field/ptx.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace gapsbench {
namespace {

constexpr const char* refusal = "reads a flag that it did not set last";

TEST(CarryFlagDeathTest, InterleavedChainsAbort) {
  Ptx first;
  Ptx second;
  first.add_cc(~0U, 1);
  second.add_cc(~0U, 1);  // The same carry, so no comparison of results could tell.
  EXPECT_EQ(second.addc(0, 0), 1U);
  EXPECT_DEATH(first.addc(0, 0), refusal);
  EXPECT_DEATH(first.addc_cc(0, 0), refusal);
  EXPECT_DEATH(first.subc(0, 0), refusal);
  EXPECT_DEATH(first.subc_cc(0, 0), refusal);
}

TEST(CarryFlagDeathTest, AChainThatStartsByReadingAborts) {
  EXPECT_DEATH(Ptx{}.addc(0, 0), refusal);
}

TEST(CarryFlag, AnotherThreadsChainMayComeBetween) {
  Ptx chain;
  chain.add_cc(~0U, 1);
  std::thread([] { Ptx{}.add_cc(0, 0); }).join();
  EXPECT_EQ(chain.addc(0, 0), 1U);
}

}  // namespace
}  // namespace gapsbench
