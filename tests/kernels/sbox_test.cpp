// Tests two forms of SM4's S-box against its table: the circuit, and the GPU's T-tables, which have
// a copy for each of the 32 banks.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "gapsbench/cipher/sm4_circuit.hpp"
#include "gapsbench/cipher/sm4_t_tables.hpp"

namespace gapsbench::sm4 {
namespace {

template <int Count>
void expect_each_lane_reads_only_its_bank() {
  using Tables = TTables<Count, 32>;
  std::mt19937 engine(Count);  // NOLINT(bugprone-random-generator-seed)
  for (u32 lane = 0; lane < 32; ++lane) {
    std::vector<u32> words(Tables::words);
    for (u32 i = lane; i < Tables::words; i += 32) words[i] = Tables::entry(i, sbox_table.at);
    const Tables tables(words.data(), lane, ByteSbox::global());
    for (int repetition = 0; repetition < 1000; ++repetition) {
      const u32 x = engine();
      const u32 word = engine();
      ASSERT_EQ(tables.round_function(x, word), ByteSbox::global().round_function(x, word));
    }
  }
}

TEST(TTables, EachLaneReadsOnlyItsBank) {
  expect_each_lane_reads_only_its_bank<1>();
  expect_each_lane_reads_only_its_bank<2>();
  expect_each_lane_reads_only_its_bank<4>();
}

TEST(Circuit, SubstitutesEveryByteInEveryPosition) {
  for (u32 byte = 0; byte < 256; ++byte) {
    u32 words[8];
    u32 expected[8];
    for (u32 i = 0; i < 8; ++i) {
      words[i] = byte * 0x01010101 ^ i * 0x1d3b5779;
      expected[i] = ByteSbox::global().substitute(words[i]);
    }
    CircuitSbox::substitute_all(words);
    ASSERT_TRUE(std::ranges::equal(words, expected)) << byte;
  }
}

}  // namespace
}  // namespace gapsbench::sm4
