// Tests what whole operations cannot reach: the cache's eviction, and events of probability 2^-256.

#include <memory>
#include <vector>

#include "gapsbench/schemes/identity_cache.hpp"
#include "gapsbench/schemes/sm9_signature.hpp"
#include "support.hpp"

namespace gapsbench {
namespace {

// A cache with a single set. Keys that differ only in `suffix` have the same fingerprint.
class OneSet {
 public:
  void next_batch() { ++time_.now; }
  void forget() { time_.forgotten = time_.now++; }
  void insert(u32 key, u32 suffix = 0) { cache_->insert({{0, key, suffix}}, key + suffix, time_); }

  bool holds(u32 key, u32 suffix = 0) {
    u32 value = 0;
    const bool found = cache_->find({{0, key, suffix}}, value, time_);
    EXPECT_EQ(value, found ? key + suffix : 0);
    return found;
  }

 private:
  std::unique_ptr<IdentityCache<u32, 1>> cache_ = std::make_unique<IdentityCache<u32, 1>>();
  CacheTime time_{0, 1};
};

TEST(IdentityCache, DropsTheLeastRecentlyUsed) {
  OneSet cache;
  for (u32 key = 1; key <= 16; ++key) {
    cache.insert(key);
    cache.next_batch();
  }
  EXPECT_TRUE(cache.holds(1));
  cache.insert(17);
  cache.next_batch();
  for (u32 key = 1; key <= 17; ++key) EXPECT_EQ(cache.holds(key), key != 2) << key;
}

TEST(IdentityCache, KeepsOneBatchsReadersAndWritersApart) {
  OneSet cache;
  for (u32 key = 1; key <= 17; ++key) cache.insert(key);
  EXPECT_FALSE(cache.holds(1));
  cache.next_batch();
  for (u32 key = 1; key <= 17; ++key) EXPECT_EQ(cache.holds(key), key != 17) << key;
  cache.insert(18);
  cache.next_batch();
  EXPECT_FALSE(cache.holds(18));
}

TEST(IdentityCache, ComparesWholeKeysAndForgets) {
  OneSet cache;
  cache.insert(5);
  cache.next_batch();
  EXPECT_FALSE(cache.holds(5, 1));
  EXPECT_TRUE(cache.holds(5));
  cache.forget();
  EXPECT_FALSE(cache.holds(5));
}

TEST(Hashes, ReduceLikeLongDivision) {
  RandomValues values;
  const auto modulus = (sm9::N::value - U256::from(1)).slice<11>();
  for (int i = 0; i < 3000; ++i) {
    // A multiple of the modulus and its neighbours, where the estimated quotient matters.
    UInt<11> wide = values.below(sm9::N::value).slice<2>().slice<11>() * modulus;
    wide = wide + values.below(sm9::N::value).slice<11>() - UInt<11>::from(i % 2);
    wide[10] = 0;
    const U256 expected = divide(wide, modulus).remainder.slice<8>() + U256::from(1);
    ASSERT_EQ(sm9::reduce_to_range(wide.slice<10>()), expected);
  }
}

// g^r is always 1 here, so that h is known before r is chosen.
struct ConstantPower {
  using Scratch = None;
  static auto multiply(const U256& /*r*/, Scratch& /*scratch*/) {
    return sm9::Fq12<QuickConfig>::one();
  }
};

struct ListedNonces {
  std::vector<U256> left;

  bool next(U256& nonce) {
    if (left.empty()) return false;
    nonce = left.back();
    left.pop_back();
    return true;
  }
};

TEST(Signature, DrawsAgainWhileLIsZero) {
  const U256 h = sm9::hash_message({}, sm9::Fq12<QuickConfig>::one());
  sm9::Challenge challenge{};
  None scratch;
  ListedNonces nonces{{h + U256::from(7), h, h}};
  ASSERT_TRUE(sm9::make_challenge(challenge, ConstantPower{}, {}, nonces, scratch));
  EXPECT_EQ(challenge.l, U256::from(7));
  nonces = {{h}};
  EXPECT_FALSE(sm9::make_challenge(challenge, ConstantPower{}, {}, nonces, scratch));
}

}  // namespace
}  // namespace gapsbench
