// Provides the parts that all schemes composed from a library's primitives share. Their hashes,
// nonces and identity cache are those of our kernels.
#pragma once

#include "common/library.hpp"
#include "common/window_table.hpp"
#include "gapsbench/operations/sm9/support.hpp"
#include "gapsbench/schemes/sm9_hashes.hpp"

namespace gapsbench::baselines {

// The base of a scheme that runs in one step, and has the same records as our operation Ours.
template <class Ours>
struct WithRecordsOf : Scheme {
  using Config = typename Ours::Config;
  using Base = typename Ours::Base;
  using Input = typename Ours::Input;
  using Output = typename Ours::Output;

  static u32 variable_output_bytes(const Input& in) { return Ours::variable_output_bytes(in); }
};

struct SingleFillJob {
  static constexpr int jobs = 1;
};

// The table for one of the system's bases P1, P2 and g.
template <class L, class G>
using SystemBase = std::conditional_t<L::precomputes, WindowTable<G>, typename G::Fixed>;

// Computes the point [H1(id || hid)]P + Ppub, for an item whose first variable input is the
// identity.
template <class L, class G>
class IdentityPoints {
  using Value = typename G::Value;

 public:
  using Cache = std::conditional_t<L::precomputes, IdentityCache<Value>, None>;

  void fill(const typename G::Bytes& master_public) {
    generator_.fill(generator<G>());
    master_public_ = G::decode(master_public);
  }

  template <class Op>
  Value of(const Item<Op>& item) const {
    const U256 h1 = sm9::hash_identity(item.variable_input(0), item.base().hid);
    Value point;
    if constexpr (L::precomputes) {
      if (item.cache()->find(h1, point, sm9::cache_time(item.launch))) return point;
    }
    point = generator_.multiply(h1);
    G::add(point, master_public_);
    if constexpr (L::precomputes) item.cache()->insert(h1, point, sm9::cache_time(item.launch));
    return point;
  }

 private:
  SystemBase<L, G> generator_;
  Value master_public_;
};

inline U256 minus_mod_n(const U256& a, const U256& b) {
  return a - b + select(a < b, sm9::N::value, U256{});
}

}  // namespace gapsbench::baselines
