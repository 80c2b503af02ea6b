// Searches at compile time for a short way to raise to a public exponent: a sum of a few signed
// windows, whose powers lie in a small table.
#pragma once

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// An exponent as a sum of terms +-odd[index] 2^position, from the bottom up. odd[0] is 1, and each
// next odd number is larger by 2^gap, so that its power takes one product.
struct Windows {
  struct Term {
    int position, sign, index;
  };

  static constexpr int most_terms = 40;

  int odd_count = 1;
  int gap[2]{};
  int term_count = 0;
  Term term[most_terms]{};

  constexpr int odd(int index) const {
    int value = 1;
    for (int i = 0; i < index; ++i) value += 1 << gap[i];
    return value;
  }

  constexpr int products() const { return odd_count - 1 + term_count - 1; }
  constexpr int squarings() const { return gap[0] + gap[1] + term[term_count - 1].position; }
  constexpr int cost() const { return 3 * products() + squarings(); }

  // The most squarings that follow each other without a product.
  constexpr int longest_run() const {
    int longest = term[0].position;
    for (int i = 1; i < term_count; ++i) {
      longest = std::max(longest, term[i].position - term[i - 1].position);
    }
    return longest;
  }

  // Finds the terms of a positive exponent from the bottom up, each time taking the one that leaves
  // the most zeros. Returns false if there are too many.
  constexpr bool cover(i128 rest) {
    for (int position = 0; rest != 0; rest /= 2, ++position) {
      if (rest % 2 == 0) continue;
      if (term_count == most_terms) return false;
      Term& best = term[term_count++];
      int most_zeros = -1;
      for (int index = 0; index < odd_count; ++index) {
        for (const int sign : {1, -1}) {
          const i128 left = rest - i128{sign} * odd(index);
          const int zeros = left == 0 ? 128 : std::countr_zero(static_cast<u64>(left));
          if (zeros > most_zeros) {
            most_zeros = zeros;
            best = {position, sign, index};
          }
        }
      }
      rest -= i128{best.sign} * odd(best.index);
    }
    return true;
  }
};

// Returns the cheapest windows for a positive exponent below 2^70, over all tables of up to three
// odd numbers with gaps of up to 2^6.
constexpr Windows cheapest_windows(i128 exponent) {
  Windows best;
  best.cover(exponent);
  for (int first = 1; first <= 6; ++first) {
    for (int second = 0; second <= 6; ++second) {
      Windows other{.odd_count = second == 0 ? 2 : 3, .gap = {first, second}};
      if (other.cover(exponent) && other.cost() < best.cost()) best = other;
    }
  }
  return best;
}

}  // namespace gapsbench
