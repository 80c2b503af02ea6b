// Wraps a library's subgroup tests and its product of pairings as operations on untrusted bytes.
//
// Beyond what curve_operations.hpp lists, each group of L has is_member(a), Gt has is_one(f), and L
// has miller_product(ps, qs), for two vectors of finite points that are not empty.
#pragma once

#include <cstring>
#include <vector>

#include "gapsbench/launch/operation.hpp"
#include "gapsbench/schemes/status.hpp"

namespace gapsbench::baselines {

template <class Bytes>
bool same_bytes(const Bytes& a, const Bytes& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

// Whether the bytes are the canonical form of a member of G, which is then left in `value`.
template <class G>
bool decode_member(const typename G::Bytes& bytes, typename G::Value& value) {
  value = G::decode(bytes);
  return G::is_member(value) && same_bytes(G::encode(value), bytes);
}

// In a group of points, the bytes that are all zero stand for infinity, which is a member.
template <class G, bool OfPoints>
struct IsMember : Primitive {
  using Input = typename G::Bytes;
  using Output = u32;

  static Output run(const Item<IsMember>& item) {
    typename G::Value value;
    return (OfPoints && same_bytes(item.in, Input{})) || decode_member<G>(item.in, value);
  }
};

template <class L>
struct ProductCheck : Scheme {
  struct alignas(16) Input {
    u32 length[2];  // g1, g2
  };

  struct alignas(16) Output {
    Status status;
    u32 valid;
  };

  static void step(Index<0> /*all*/, const Item<ProductCheck>& item) {
    std::vector<typename G1::Value> ps;
    std::vector<typename G2::Value> qs;
    item.out.status = read_finite_pairs(item, ps, qs);
    if (item.out.status != Status::ok) return;
    item.out.valid =
        ps.empty() || L::Gt::is_one(L::final_exponentiation(L::miller_product(ps, qs)));
  }

 private:
  using G1 = typename L::G1;
  using G2 = typename L::G2;

  static Status read_finite_pairs(const Item<ProductCheck>& item, auto& ps, auto& qs) {
    const auto* g1 = reinterpret_cast<const typename G1::Bytes*>(item.variable_input(0).data);
    const auto* g2 = reinterpret_cast<const typename G2::Bytes*>(item.variable_input(1).data);
    const std::size_t count = item.in.length[0] / sizeof *g1;
    if (item.in.length[1] != count * sizeof *g2) return Status::unequal_counts;
    for (std::size_t i = 0; i < count; ++i) {
      typename G1::Value p;
      typename G2::Value q;
      const bool has_p = !same_bytes(g1[i], {});
      const bool has_q = !same_bytes(g2[i], {});
      if (has_p && !decode_member<G1>(g1[i], p)) return Status::not_in_group;
      if (has_q && !decode_member<G2>(g2[i], q)) return Status::not_in_group;
      if (has_p && has_q) {
        ps.push_back(p);
        qs.push_back(q);
      }
    }
    return Status::ok;
  }
};

}  // namespace gapsbench::baselines
