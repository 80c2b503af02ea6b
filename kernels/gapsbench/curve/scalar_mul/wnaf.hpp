// Computes [k]P by the windowed non-adjacent form. Each lane adds at only a sixth of the positions,
// but at almost every position some lane of the warp does, and the others wait.
#pragma once

#include "gapsbench/base/uint.hpp"
#include "gapsbench/curve/scalar_mul/multiples.hpp"

namespace gapsbench {

template <class G>
struct WnafMul {
  static constexpr int width = 5;  // Needs the fewest additions for 256 bits, counting the table's.
  static constexpr int length = 257;
  static constexpr int odd_multiples = 1 << (width - 2);
  using Scratch = Multiples<G, odd_multiples>;
  static constexpr bool is_regular = false;

  GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const U256& k,
                                                Scratch& table) {
    typename G::Element sum = G::lift(p);
    typename G::Element two_p = sum;
    G::twice(two_p);
    table.element[0] = sum;
    GB_ROLLED
    for (int i = 1; i < odd_multiples; ++i) {
      G::add(sum, two_p);
      table.element[i] = sum;
    }
    table.finish();

    std::int8_t digits[length];
    recode(k, digits);
    sum = G::identity();
    GB_ROLLED
    for (int i = length - 1; i >= 0; --i) {
      G::twice(sum);
      const std::int8_t d = digits[i];
      if (d != 0) G::add(sum, G::negated_if(d < 0, table[(d < 0 ? -d : d) / 2]));
    }
    table.restore(sum);
    return sum;
  }

  GB_INLINE static void recode(const U256& k, std::int8_t (&digits)[length]) {
    int window = static_cast<int>(k.bits(0, width));  // The low end of what is left of k.
    GB_ROLLED
    for (int i = 0; i < length; ++i) {
      const int digit = window % 2 == 0 ? 0 : window - (window >> (width - 1) << width);
      digits[i] = static_cast<std::int8_t>(digit);
      window = (window - digit) / 2 + static_cast<int>(k.bits(i + width, 1) << (width - 1));
    }
  }
};

}  // namespace gapsbench
