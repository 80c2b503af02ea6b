// Computes [k]P by fixed windows, for curves without an endomorphism. All lanes of a warp add at
// the same bit positions.
#pragma once

#include "gapsbench/curve/scalar_mul/multiples.hpp"
#include "gapsbench/curve/scalar_mul/recodings.hpp"

namespace gapsbench {

// Unsigned windows, as in Guess, Table V. A zero digit skips its addition.
template <class G>
struct WindowMul {
  static constexpr int window = G::Config::window;
  static constexpr int size = (1 << window) - 1;
  using Scratch = Multiples<G, size>;  // Holds P, 2P, ..., [size]P.

  GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const U256& k,
                                                Scratch& table) {
    typename G::Element sum = G::lift(p);
    table.element[0] = sum;
    GB_ROLLED
    for (int i = 2; i <= size; ++i) {
      if (i % 2 == 0) {
        sum = table.element[i / 2 - 1];
        G::twice(sum);
      } else {
        G::add(sum, p);
      }
      table.element[i - 1] = sum;
    }
    table.finish();

    constexpr int top = 255 / window * window;
    sum = G::identity();
    GB_ROLLED
    for (int first = top; first >= 0; first -= window) {
      if (first < top) repeat<window, false>([&](int /*bit*/) GB_LAMBDA { G::twice(sum); });
      if (const u32 digit = k.bits(first, window); digit != 0) {
        G::add(sum, table[static_cast<int>(digit) - 1]);
      }
    }
    table.restore(sum);
    return sum;
  }
};

// Windows with odd, signed digits. The table is half as large, and no digit is a special case.
// If InBlock, every running thread of the block must call multiply().
template <class G, bool InBlock = false>
struct SignedWindowMul {
  static constexpr int window = G::Config::window;
  static constexpr int size = 1 << (window - 1);
  using Scratch = Multiples<G, size>;

  GB_INLINE static typename G::Element multiply(const typename G::Entry& p, const ScalarOf<G>& k,
                                                Scratch& table) {
    if constexpr (Packable<typename G::Element>) {
      typename G::Element product;
      if (multiplied_in_pack<SignedWindowMul<Packed<G>>>(product, p, k)) return product;
    }
    fill(p, table.element);
    if constexpr (InBlock && requires { table.finish_in_block(); }) {
      table.finish_in_block();
    } else {
      table.finish();
    }
    using Digits = OddDigits<typename G::Order, window>;
    const RecodingFor<G, Digits> digits(k);
    const auto value = [&](int position) GB_LAMBDA {
      const auto [index, negative] = digits[position];
      return G::negated_if(negative, table[index]);
    };
    typename G::Element sum = G::lift(value(Digits::count - 1));
    GB_ROLLED
    for (int i = Digits::count - 2; i >= 0; --i) {
      repeat<window, false>([&](int /*bit*/) GB_LAMBDA { G::twice(sum); });
      G::add(sum, value(i));
    }
    table.restore(sum);
    return sum;
  }

 private:
  // Computes P, 3P, 5P, ... by co-Z additions: the sum and 2P share one z, so an addition takes 5
  // products and 2 squarings (Meloni, "New point addition formulae for ECC applications", 2007).
  GB_INLINE static void fill(const typename G::Entry& p, typename G::Element* odd) {
    using F = typename G::F;
    const auto times = [](const F& a, const F& b) GB_LAMBDA { return F::multiply_cold(a, b); };
    typename G::Element step = odd[0] = G::lift(p);
    G::twice(step);
    typename G::Entry sum = typename G::Element{p.x, p.y, step.z}.to_affine(step.z);
    GB_ROLLED
    for (int i = 1; i < size; ++i) {
      const F h = sum.x - step.x;
      const F r = sum.y - step.y;
      const F hh = times(h, h);
      const F u = times(step.x, hh);
      const F v = times(sum.x, hh);
      step = {u, times(step.y, v - u), times(step.z, h)};
      sum.x = times(r, r) - u - v;
      sum.y = times(r, u - sum.x) - step.y;
      odd[i] = {sum.x, sum.y, step.z};
    }
  }
};

}  // namespace gapsbench
