// Decomposes a scalar along an endomorphism with the eigenvalue lambda (Gallant, Lambert and
// Vanstone, 2001; Galbraith, Lin and Scott, 2009): k = part[0] + part[1] lambda + ... modulo the
// group's order, with short parts.
#pragma once

#include <algorithm>

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// A square matrix of signed constants.
template <int Size>
struct Matrix {
  U512 at[Size][Size];

  // The cofactor of this row's first entry.
  constexpr U512 cofactor(int row) const {
    if constexpr (Size == 1) {
      return U512::from(1);
    } else {
      Matrix<Size - 1> minor{};
      for (int i = 0; i < Size - 1; ++i) {
        for (int j = 0; j < Size - 1; ++j) minor.at[i][j] = at[i < row ? i : i + 1][j + 1];
      }
      return row % 2 == 0 ? minor.determinant() : -minor.determinant();
    }
  }

  constexpr U512 determinant() const {
    U512 sum{};
    for (int row = 0; row < Size; ++row) sum = sum + at[row][0] * cofactor(row);
    return sum;
  }
};

// Returns the most bits that a part can have. In each column, a part is at most the first entry
// plus half of each other entry, in magnitude, and a little more for the error in rounding.
template <int Size>
constexpr int part_bits(const Matrix<Size>& basis) {
  int bits = 0;
  for (int j = 0; j < Size; ++j) {
    U512 twice = basis.at[0][j].magnitude();
    for (int i = 0; i < Size; ++i) twice = twice + basis.at[i][j].magnitude();
    bits = std::max(bits, (twice + twice.slice<16, 1>() * U512::from(4)).bit_length() - 1);
  }
  return bits;
}

// Each row of Lattice::basis must be a short decomposition of zero, and the first row must start
// with an odd number. Lattice::bits is the part_bits of that basis.
template <class Lattice>
class Decomposition {
 public:
  static constexpr int dimension = Lattice::dimension;
  static constexpr int limbs = (Lattice::bits + 2) / 32 + 1;  // Enough for windows of 3 columns.
  using Part = UInt<limbs>;                                   // Two's complement.

  Part part[dimension];

  // Uses Babai's rounding, except that the first row's multiple is rounded whichever way makes
  // part[0] odd. The sign-aligned recoding needs an odd part[0], and this way the result needs no
  // correction afterwards.
  GB_INLINE explicit Decomposition(const U256& k) : part{k.slice<limbs>()} {
    repeat<dimension>([&](auto index) GB_LAMBDA {
      constexpr int row = dimension - 1 - decltype(index)::value;
      constexpr Row constants = prepared<row>;
      const U512 scaled = k.slice<16>() * constants.reciprocal.template slice<16>();
      Part multiple = scaled.slice<limbs, shift>();
      const u32 round_up = row == 0 ? ~(part[0][0] ^ multiple[0]) & 1 : scaled.bit(32 * shift - 1);
      multiple = multiple + Part::from(round_up);
      repeat<dimension>([&](int j)
                            GB_LAMBDA { part[j] = part[j] - multiple * constants.entry[j]; });
    });
  }

 private:
  static constexpr int shift = 9;  // Fractional limbs, which keep the rounding error below 2^-32.
  static constexpr U512 determinant = Lattice::basis.determinant();

  // A row of the basis, with the sign that makes its multiple positive. That multiple is
  // k * reciprocal / 2^(32 shift).
  struct Row {
    Part entry[dimension];
    U256 reciprocal;
  };

  template <int Which>
  static constexpr Row prepared = [] {
    const U512 cofactor = Lattice::basis.cofactor(Which);
    U512 unit{};
    unit[shift] = 1;
    Row row{};
    row.reciprocal =
        divide(cofactor.magnitude() * unit, determinant.magnitude()).quotient.template slice<8>();
    for (int j = 0; j < dimension; ++j) {
      const Part entry = Lattice::basis.at[Which][j].template slice<limbs>();
      row.entry[j] = cofactor.is_negative() == determinant.is_negative() ? entry : -entry;
    }
    return row;
  }();
};

}  // namespace gapsbench
