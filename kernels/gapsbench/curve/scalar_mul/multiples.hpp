// Holds a thread's own table of multiples of a point, for the methods of variable-base
// multiplication that need one.
#pragma once

#include "gapsbench/curve/scalar_mul/lookup.hpp"
#include "gapsbench/field/block_inverse.hpp"

namespace gapsbench {

// A value of the switch `point_table` names such a table. The caller fills its array `element`,
// calls finish(), and then looks entries up by index. It passes the sum of what it has looked up to
// restore().
template <class Policy, class G>
concept PointTablePolicy = requires(typename Policy::template Table<G, 2> table) {
  { table.element[0] } -> std::convertible_to<typename G::Element>;
  table.finish();
  table[0];
  table.restore(table.element[0]);
};

struct PointTable::jacobian {
  template <class G, int Size>
  struct Table {
    typename G::Element element[Size];

    GB_INLINE void finish() {}
    GB_INLINE void restore(typename G::Element& /*sum*/) const {}
    GB_INLINE decltype(auto) operator[](const auto& i) const {
      return look_up<typename G::Config>(element, i);
    }
  };
};

// Converts the table with one shared inversion, which makes every later addition a mixed one.
struct PointTable::affine {
  template <class G, int Size>
  struct Table {
    typename G::Element element[Size];
    typename G::Entry entry[Size];

    GB_INLINE void finish() { G::to_entries(element, entry, Size); }
    GB_INLINE void finish_in_block() {
      G::template to_entries<Inverting::in_block>(element, entry, Size);
    }
    GB_INLINE void restore(typename G::Element& /*sum*/) const {}
    GB_INLINE decltype(auto) operator[](const auto& i) const {
      return look_up<typename G::Config>(entry, i);
    }
  };
};

// Points with a common z are affine points of an isomorphic curve y^2 = x^3 + b z^6. No formula
// reads b, so the whole multiplication can run on that curve with mixed additions. With a = -3 it
// cannot.
struct PointTable::common_z {
  template <class G, int Size>
  struct Isomorphic : affine::Table<G, Size> {
    typename G::F z;

    GB_INLINE void finish() {
      z = G::template to_common_z<false>(this->element, this->entry, Size);
    }
    GB_INLINE void restore(typename G::Element& sum) const {
      sum.z = G::F::multiply_cold(sum.z, z);
    }
  };

  template <class G, int Size>
  using Table = std::conditional_t<requires { typename G::Lattice; }, Isomorphic<G, Size>,
                                   affine::Table<G, Size>>;
};

template <class G, int Size>
struct ChosenMultiples {
  // An element of GT has only one form, so there is nothing to convert.
  using Policy =
      std::conditional_t<G::multiplicative, PointTable::jacobian, typename G::Config::point_table>;
  GB_POLICY(PointTablePolicy, Policy, G);
  using Table = typename Policy::template Table<G, Size>;
};

template <class G, int Size>
using Multiples = typename ChosenMultiples<G, Size>::Table;

// Sets `product` to [k]p by PackedMethod, which is the caller's method on Packed<G>, and returns
// whether it could. The pack's table lies on the stack, so it must not be too large.
template <class PackedMethod, class Element, class Entry>
bool multiplied_in_pack(Element& product, const Entry& p, const U256& k) {
  using Table = typename PackedMethod::Scratch;
  if constexpr (sizeof(Table) > PackScheduler::stack_bytes / 4) return false;
  const auto multiply = [](const auto& points, const PerItem<U256>& scalars) {
    Table table;
    return PackedMethod::multiply(points, scalars, table);
  };
  return computed_in_pack<Entry>(PackCost::variable_base, nullptr, product, multiply, p, k);
}

}  // namespace gapsbench
