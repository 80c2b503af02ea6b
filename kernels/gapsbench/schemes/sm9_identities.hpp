// Computes an identity's public point [h1]P + Ppub, where h1 is the identity's hash, and multiples
// of that point.
#pragma once

#include "gapsbench/base/active_lanes.hpp"
#include "gapsbench/base/fill_job.hpp"
#include "gapsbench/curve/scalar_mul/known_base.hpp"
#include "gapsbench/schemes/identity_cache.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench {
namespace sm9 {

// Computes identities' points in G, or finds them in the cache. The cache's key is h1, which
// determines the point and has the same size for identities of any length.
template <class G>
class IdentityPoints {
  using Entry = typename G::Entry;
  static constexpr bool cached = G::Config::id_cache == IdCache::lru;

 public:
  using Cache = std::conditional_t<cached, IdentityCache<Entry>, None>;
  using Scratch = typename SystemBase<G>::Scratch;
  static constexpr int jobs = SystemBase<G>::jobs;

  GB_INLINE void fill(const Entry& master_public, int job) {
    generator_.fill(G::generator(), job);
    if (job == 0) master_public_ = master_public;
  }

  GB_INLINE Entry of(const U256& h1, Cache* cache, const CacheTime& time, Scratch& scratch) const {
    if constexpr (cached) {
      // Lanes that diverge in a loop around an atomic do not reconverge by themselves, and all
      // later work would then run twice.
      const ActiveLanes lanes = ActiveLanes::current();
      Entry point;
      const bool found = cache->find(h1, point, time);
      lanes.reconverge();
      if (!found) {
        point = computed(h1, scratch);
        cache->insert(h1, point, time);
      }
      lanes.reconverge();
      return point;
    } else {
      return computed(h1, scratch);
    }
  }

 private:
  GB_INLINE Entry computed(const U256& h1, Scratch& scratch) const {
    typename G::Element sum = generator_.multiply(h1, scratch);
    G::add(sum, master_public_);
    return G::to_entry(sum);
  }

  SystemBase<G> generator_;
  Entry master_public_;
};

// Computes [r]([h1]P1 + Ppub) as the standard writes it.
template <class Config>
class RecipientsByPoint {
  using G = G1<Config>;

 public:
  using Cache = typename IdentityPoints<G>::Cache;
  static constexpr int jobs = IdentityPoints<G>::jobs;

  struct Scratch {
    typename IdentityPoints<G>::Scratch point;
    typename VariableBase<G>::Scratch multiple;
  };

  GB_INLINE void fill(const typename G::Entry& master_public, int job) {
    points_.fill(master_public, job);
  }

  GB_INLINE typename G::Element multiple(const U256& h1, const U256& r, Cache* cache,
                                         const CacheTime& time, Scratch& scratch) const {
    return VariableBase<G>::multiply(points_.of(h1, cache, time, scratch.point), r,
                                     scratch.multiple);
  }

 private:
  IdentityPoints<G> points_;
};

// Computes the same point as [r h1]P1 + [r]Ppub, from two fixed-base tables. Nothing is left to
// cache.
template <class Config>
class RecipientsByTables {
  using G = G1<Config>;

 public:
  using Cache = None;
  using Scratch = typename SystemBase<G>::Scratch;
  static constexpr int jobs = SystemBase<G>::jobs + FixedBase<G>::jobs;

  GB_INLINE void fill(const typename G::Entry& master_public, int number) {
    FillJob job(number);
    job.run_if_in(generator_, G::generator());
    job.run_if_in(master_public_, master_public);
  }

  GB_INLINE typename G::Element multiple(const U256& h1, const U256& r, Cache* /*cache*/,
                                         const CacheTime& /*time*/, Scratch& scratch) const {
    // With only one factor in Montgomery form, a Montgomery product is the plain product.
    const U256 rh = Fn<Config>::multiply_cold(Fn<Config>::from_integer(r), {h1}).limbs;
    typename G::Element sum = generator_.multiply(rh, scratch);
    G::add(sum, master_public_.multiply(r));
    return sum;
  }

 private:
  SystemBase<G> generator_;
  FixedBase<G> master_public_;
};

}  // namespace sm9

// A value of the switch `recipient` names one of the two classes above.
template <class Policy, class Config>
concept RecipientPolicy = requires(typename Policy::template Recipients<Config>& recipients) {
  { recipients.jobs } -> std::convertible_to<int>;
  recipients.fill({}, 0);
  typename Policy::template Recipients<Config>::Cache;
  typename Policy::template Recipients<Config>::Scratch;
};

struct Recipient::point {
  template <class Config>
  using Recipients = sm9::RecipientsByPoint<Config>;
};

struct Recipient::tables {
  template <class Config>
  using Recipients = sm9::RecipientsByTables<Config>;
};

namespace sm9 {

template <class Config>
struct ChosenRecipients {
  GB_POLICY(RecipientPolicy, typename Config::recipient, Config);
  using Type = typename Config::recipient::template Recipients<Config>;
};

template <class Config>
using Recipients = typename ChosenRecipients<Config>::Type;

}  // namespace sm9
}  // namespace gapsbench
