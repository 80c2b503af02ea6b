// Computes g^k for a known g in GT by the comb method (Xie et al., Algorithms 5 and 6). The table
// is only as large as that of one window, at the price of a squaring beside every product.
#pragma once

#include "gapsbench/curve/scalar_mul/lookup.hpp"
#include "gapsbench/curve/scalar_mul/table_builds.hpp"

namespace gapsbench {

template <class G>
class Comb {
  static constexpr int teeth = G::Config::fixed_window;
  static constexpr int columns = (255 + teeth) / teeth;
  static constexpr int shared_teeth = teeth < 8 ? teeth : 8;
  // One job fills the entries whose indices differ only in the lowest `low` teeth.
  static constexpr int low = G::Config::table_build::longest_run == 1 ? 0 : shared_teeth;
  using Element = typename G::Element;

 public:
  static constexpr int jobs = 1 << (teeth - low);

  // With 8 teeth this is Algorithm 5, where each tooth doubles the length of the list.
  GB_INLINE void fill(const Element& g, int job) {
    Element* list = &entry_[job << low];
    list[0] = G::identity();
    Element tooth = g;
    GB_ROLLED
    for (int j = 0; j < teeth; ++j) {
      if (j >= low && job >> (j - low) == 0) break;
      if (j > 0) repeat<columns, false>([&](int /*column*/) GB_LAMBDA { G::twice(tooth); });
      if (j < low) {
        times(list + (1 << j), list, 1 << j, tooth);
      } else if ((job >> (j - low) & 1) != 0) {
        times(list, list, 1 << low, tooth);
      }
    }
  }

  GB_INLINE Element multiply(const U256& k) const {
    Element sum = look_up<typename G::Config>(entry_, index(k, columns - 1));
    GB_ROLLED
    for (int i = columns - 2; i >= 0; --i) {
      G::twice(sum);
      G::add(sum, look_up<typename G::Config>(entry_, index(k, i)));
    }
    return sum;
  }

 private:
  GB_INLINE static void times(Element* out, const Element* in, int count, const Element& factor) {
    GB_ROLLED
    for (int i = 0; i < count; ++i) {
      Element product = in[i];
      G::add(product, factor);
      out[i] = product;
    }
  }

  GB_INLINE static u32 index(const U256& k, int column) {
    u32 bits = 0;
    repeat<teeth>([&](int j) GB_LAMBDA { bits |= k.bits(j * columns + column, 1) << j; });
    return bits;
  }

  // entry_[t] is the product of g^(2^(columns j)) over the set bits j of t.
  Element entry_[1 << teeth];
};

}  // namespace gapsbench
