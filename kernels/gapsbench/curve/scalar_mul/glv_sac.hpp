// Computes [k]P by GLV or GLS with sign-aligned columns: Algorithms 3 and 4 of GAPS, after
// Faz-Hernandez, Longa and Sanchez, 2014. Every lane doubles and adds at the same steps.
#pragma once

#include "gapsbench/base/lockstep.hpp"
#include "gapsbench/curve/scalar_mul/decomposition.hpp"
#include "gapsbench/curve/scalar_mul/multiples.hpp"
#include "gapsbench/curve/scalar_mul/recodings.hpp"

namespace gapsbench {

// Recodes a scalar into sign-aligned columns (Algorithm 3). Column i stands for +-2^i times the sum
// of P[0] and of those P[j] whose row has bit i set.
template <class Lattice, int Window>
class SacColumns {
  static constexpr int n = Lattice::dimension;
  using Part = typename Decomposition<Lattice>::Part;

 public:
  static constexpr int windows = (Lattice::bits + Window) / Window;

  // P[j] is P under the j-th power of the endomorphism, negated if part j of the scalar is
  // negative.
  bool negate_point[n];

  // The algorithm's loop has a closed form. Let the bits of `minus` mark the negative columns. A
  // row m then has the value (m ^ minus) - minus, so a part a recodes to (a + minus) ^ minus.
  GB_INLINE explicit SacColumns(const U256& k) {
    static_assert(windows * Window <= int{8 * sizeof(Part)});
    const Decomposition<Lattice> split(k);
    repeat<n>([&](int j) GB_LAMBDA {
      negate_point[j] = split.part[j].is_negative();
      const Part a = select(negate_point[j], -split.part[j], split.part[j]);
      row_[j] = j == 0 ? a.half() ^ below_top() : (a + row_[0]) ^ row_[0];
    });
  }

  struct Digit {
    int index;
    bool negative;
  };

  // Returns a window's table index and sign. The sign is that of the window's top column. For each
  // column from the top down, the index holds its sign relative to that, and then its n - 1 bits.
  GB_INLINE Digit digit(int window) const {
    u32 bits[n];
    repeat<n>([&](int j) GB_LAMBDA { bits[j] = row_[j].bits(window * Window, Window); });
    const bool negative = (bits[0] >> (Window - 1)) != 0;
    bits[0] ^= -static_cast<u32>(negative);
    u32 index = 0;
    repeat<Window * n>([&](int i) GB_LAMBDA { index |= (bits[(i + 1) % n] >> (i / n) & 1) << i; });
    return {static_cast<int>(index), negative};
  }

 private:
  GB_INLINE static Part below_top() {
    constexpr int top = windows * Window - 1;
    Part bit{};
    bit[top / 32] = 1U << (top % 32);
    return bit - Part::from(1);
  }

  Part row_[n];  // row_[0] is `minus`.
};

// Recodes the scalars of a pack in the same way.
template <class Lattice, int Window>
class PackedSacColumns {
  using Columns = SacColumns<Lattice, Window>;

 public:
  static constexpr int windows = Columns::windows;

  LaneMask negate_point[Lattice::dimension];

  explicit PackedSacColumns(const PerItem<U256>& scalars)
      : lanes_(scalars.map([](const U256& k) { return Columns(k); })) {
    for (int j = 0; j < Lattice::dimension; ++j) {
      negate_point[j] = lanes_.map([&](const Columns& c) { return c.negate_point[j]; });
    }
  }

  PackedDigit<int> digit(int window) const {
    return PackedDigit<int>::of(lanes_.map([&](const Columns& c) { return c.digit(window); }));
  }

 private:
  PerItem<Columns> lanes_;
};

// The multiplication itself (Algorithm 4). For a window of w columns, the table has 2^(n w - 1)
// entries. If WithBarriers, every running thread of the block must call multiply().
template <class G, bool WithBarriers = false>
class SacMul {
  static constexpr int n = G::Lattice::dimension;
  static constexpr int window = G::Lattice::template window<typename G::Config>;
  static constexpr int column_values = 1 << (n - 1);
  using Element = typename G::Element;
  using Columns = std::conditional_t<IsPacked<G>, PackedSacColumns<typename G::Lattice, window>,
                                     SacColumns<typename G::Lattice, window>>;

 public:
  using Scratch = Multiples<G, 1 << (n * window - 1)>;
  static constexpr bool is_regular = true;

  GB_INLINE static Element multiply(const typename G::Entry& p, const ScalarOf<G>& k,
                                    Scratch& table) {
    if constexpr (Packable<Element>) {
      if (Element product; multiplied_in_pack<SacMul<Packed<G>>>(product, p, k)) return product;
    }
    const Columns columns(k);
    fill_one_column(p, columns, table.element);
    if constexpr (window > 1) widen(table.element);
    table.finish();

    Element sum = G::lift(table[columns.digit(Columns::windows - 1).index]);  // Never negative.
    GB_ROLLED
    for (int i = Columns::windows - 2; i >= 0; --i) {
      repeat<window, false>([&](int /*column*/) GB_LAMBDA { G::twice(sum); });
      if constexpr (WithBarriers) lockstep_barrier<typename G::Config>();
      const auto digit = columns.digit(i);
      G::add(sum, G::negated_if(digit.negative, table[digit.index]));
    }
    table.restore(sum);
    return sum;
  }

 private:
  // Fills the table for a window of one column.
  GB_INLINE static void fill_one_column(typename G::Entry image, const Columns& columns,
                                        Element* table) {
    table[0] = G::lift(G::negated_if(columns.negate_point[0], image));
    GB_ROLLED
    for (int j = 1; j < n; ++j) {
      image = G::endomorphism(image);
      const auto addend = G::negated_if(columns.negate_point[j], image);
      const int filled = 1 << (j - 1);
      GB_ROLLED
      for (int i = 0; i < filled; ++i) {
        Element sum = table[i];
        G::add(sum, addend);
        table[filled + i] = sum;
      }
    }
  }

  // Extends the table to wider windows, one column at a time. The loop runs downwards, so that no
  // entry is overwritten before it is used.
  GB_INLINE static void widen(Element* table) {
    Element column[column_values];
    repeat<column_values, false>([&](int i) GB_LAMBDA { column[i] = table[i]; });
    GB_ROLLED
    for (int width = 1; width < window; ++width) {
      GB_ROLLED
      for (int high = (1 << (n * width - 1)) - 1; high >= 0; --high) {
        Element doubled = table[high];
        G::twice(doubled);
        GB_ROLLED
        for (int low = 0; low < 2 * column_values; ++low) {
          Element sum = doubled;
          const auto negative = uniform_flag<G>(low >= column_values);
          G::add(sum, G::negated_if(negative, column[low % column_values]));
          table[high << n | low] = sum;
        }
      }
    }
  }
};

}  // namespace gapsbench
