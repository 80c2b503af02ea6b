// Tests that a pack computes what its eight items would alone, and that the scheduler fills packs.

#include <vector>

#include "gapsbench/field/packed/packing.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

struct InModel : QuickConfig {
  static constexpr auto cpu_pack = CpuPack::model;
};

template <class F>
Packed<F> packed(const PerItem<F>& items) {
  return gather(items.map([](const F& x) { return &x; }));
}

template <class F>
class PackedFields : public testing::Test {};

// SM9's prime has no spare bit in 8 limbs, BN254 has the largest xi, and BLS12-381 has 12 limbs.
using Fields =
    testing::Types<sm9::Fq<InModel>, Fq<bn254::Curve, InModel>, Fq<bls12_381::Curve, InModel>>;
TYPED_TEST_SUITE(PackedFields, Fields, );

TYPED_TEST(PackedFields, AgreeWithSingleElementsInEveryLane) {
  using F = TypeParam;
  using P = Packed<F>;
  RandomValues values;
  for (int i = 0; i < 100; ++i) {
    PerItem<F> a;
    PerItem<F> b;
    for (F& x : a.of) x = values.element<F>();
    for (F& x : b.of) x = values.element<F>();
    b.of[i % pack_lanes] = a.of[i % pack_lanes];
    const auto results = [](const auto& x, const auto& y) {
      return std::array{x + y, x - y, -x, x * y, x.square(), x.half(), select(x == y, x, y * y)};
    };
    const std::array<P, 7> found = results(packed(a), packed(b));
    for (std::size_t k = 0; k < found.size(); ++k) {
      const PerItem<F> lanes = found[k].scatter();
      // Leaving a pack reduces, so only this shows that the packed value was reduced itself.
      ASSERT_EQ((found[k] == packed(lanes)).bits, 0xff) << k;
      for (int lane = 0; lane < pack_lanes; ++lane) {
        ASSERT_EQ(lanes.of[lane], results(a.of[lane], b.of[lane])[k]) << k;
      }
    }
  }
}

TYPED_TEST(PackedFields, InvertEachLaneAndLeaveZero) {
  using F = TypeParam;
  RandomValues values;
  PerItem<F> a;
  for (F& x : a.of) x = values.element<F>();
  a.of[0] = a.of[5] = F{};
  const PerItem<F> inverses = packed(a).inverse().scatter();
  for (int lane = 0; lane < pack_lanes; ++lane) EXPECT_EQ(inverses.of[lane], a.of[lane].inverse());
}

TYPED_TEST(PackedFields, ReduceSumsUpToTheirStatedBoundOnEitherSide) {
  using F = TypeParam;
  using P = Packed<F>;
  using Sum = ProductSum<P>;
  RandomValues values;
  // The limbs of the pack's first factor are those of m - 1.
  const P unit = broadcast(F{F::Integer::from(1)});
  constexpr int r_ratio = ifma_bits * packed_limb_count<typename F::Prime> - 8 * sizeof(F);
  P largest = -unit;
  for (int i = 0; i < r_ratio; ++i) largest = largest.half();
  PerItem<F> factors;
  for (F& x : factors.of) x = values.element<F>();
  factors.of[0] = largest.scatter().of[0];
  const P b = packed(factors);
  Sum sum{};
  P expected{};
  for (u64 terms = 0; terms <= std::min<u64>(Sum::capacity, 100); ++terms) {
    ASSERT_EQ((sum.reduce() == expected).bits, 0xff);
    ASSERT_EQ(((sum + largest + largest).reduce() == expected + largest.twice()).bits, 0xff);
    ASSERT_EQ(((-sum - largest - largest).reduce() == -expected - largest.twice()).bits, 0xff);
    sum = sum + Sum::product(largest, b);
    expected = expected + largest * b;
  }
}

template <int Bits>
struct AllOnes {
  static constexpr UInt<12> value = [] {
    UInt<12> m{};
    for (int i = 0; i < Bits; ++i) m[i / 32] |= 1U << i % 32;
    return m;
  }();
};

// A BLS12 curve of a user's may have a prime of any of these lengths.
TEST(Packs, AreLeftOutForAPrimeWhoseLimbsDoNotSuitThem) {
  EXPECT_FALSE(fits_packs<AllOnes<360>>);  // Seven limbs of 52 bits are less than 12 of 32.
  EXPECT_FALSE(fits_packs<AllOnes<368>>);  // The top limb has only four bits.
  EXPECT_TRUE(fits_packs<AllOnes<377>>);
}

// A call that notes the size of each pack in which it is computed.
struct NotedCall : PackCall {
  std::vector<int>* sizes;

  NotedCall(std::vector<int>& noted, PackCost own_cost, int least)
      : PackCall{note, &noted, own_cost, least}, sizes(&noted) {}

  static void note(const PerItem<PackCall*>& calls, int count) {
    static_cast<NotedCall*>(calls.of[pack_lanes - 1])->sizes->push_back(count);
  }
};

TEST(PackScheduler, FillsPacksFromTheItemsThatAreNotRefused) {
  std::vector<int> sizes;
  std::vector<u32> alone;
  ASSERT_TRUE(PackScheduler::run(36, [&](u32 item, int /*fiber*/) {
    NotedCall call(sizes, PackCost::miller, 3);
    if (item % 2 == 0 && !PackScheduler::join(call)) alone.push_back(item);
  }));
  EXPECT_EQ(sizes, (std::vector{8, 8}));
  EXPECT_EQ(alone.size(), 2U);
}

TEST(PackScheduler, LetsItemsThatLagCatchUpBeforeTheCostliestCall) {
  std::vector<int> cheap;
  std::vector<int> costly;
  PackScheduler::run(pack_lanes, [&](u32 item, int /*fiber*/) {
    NotedCall first(cheap, PackCost::fixed_base, 1);
    NotedCall second(costly, PackCost::final_exp, 1);
    if (item >= 5) PackScheduler::join(first);
    PackScheduler::join(second);
  });
  EXPECT_EQ(cheap, std::vector{3});
  EXPECT_EQ(costly, std::vector{8});
}

TEST(PackScheduler, RunsEachItemOnceAndOnAFiberOfItsOwn) {
  std::vector<int> sizes;
  std::vector<int> runs(50);
  u32 item_on[pack_lanes];
  PackScheduler::run(runs.size(), [&](u32 item, int fiber) {
    item_on[fiber] = item;
    for (u32 i = 0; i < item % 4; ++i) {
      NotedCall call(sizes, PackCost::inversion, 1);
      PackScheduler::join(call);
    }
    ++runs[item_on[fiber]];
  });
  EXPECT_EQ(runs, std::vector(50, 1));
}

#ifdef __AVX512IFMA__
template <class V>
std::vector<u64> every_instruction(const PerItem<u64> (&inputs)[3], const u64 (&table)[16]) {
  const V a = V::of(inputs[0]);
  const V b = V::of(inputs[1]);
  const V c = V::of(inputs[2]);
  std::vector<u64> words{a.is_zero().bits, a.is_negative().bits};
  for (const V& v : {a + b, a - b, a & b, a | b, a << 12, a >> 52, a.plus_low(b, c),
                     a.plus_high(b, c), V::select(c.is_negative(), a, b), a.index_into(table)}) {
    std::ranges::copy(v.lanes().of, std::back_inserter(words));
  }
  return words;
}

TEST(Vectors, TheModelEqualsTheInstructions) {
  RandomValues values;
  const auto word = [&] { return std::bit_cast<u64>(values.below(-UInt<2>::from(1))); };
  for (int i = 0; i < 1000; ++i) {
    PerItem<u64> inputs[3];
    u64 table[16];
    for (PerItem<u64>& input : inputs) std::ranges::generate(input.of, word);
    std::ranges::generate(table, word);
    ASSERT_EQ(every_instruction<ModelVector>(inputs, table),
              every_instruction<IfmaVector>(inputs, table));
  }
}
#else
TEST(Vectors, TheModelEqualsTheInstructions) { GTEST_SKIP() << "this processor has no IFMA"; }
#endif

}  // namespace
}  // namespace gapsbench
