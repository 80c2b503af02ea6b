// Builds the fixed-base table of GAPS on a library's addition, with one lookup for each byte of the
// scalar.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench::baselines {

template <class G>
class WindowTable {
  using Value = typename G::Value;
  static constexpr int windows = 32;
  static constexpr int digits = 255;

 public:
  void fill(Value step) {
    for (auto& row : entry_) {
      Value sum = step;
      for (Value& entry : row) {
        G::normalize(sum);
        entry = sum;
        if (&entry == row) {
          G::twice(sum);
        } else {
          G::add(sum, row[0]);
        }
      }
      step = sum;
    }
  }

  Value multiply(const U256& k) const {
    if (k.is_zero()) return G::multiply(entry_[0][0], k);
    int i = 0;
    while (k.bits(8 * i, 8) == 0) ++i;
    Value sum = entry_[i][k.bits(8 * i, 8) - 1];
    while (++i < windows) {
      if (const u32 digit = k.bits(8 * i, 8)) G::add(sum, entry_[i][digit - 1]);
    }
    return sum;
  }

 private:
  Value entry_[windows][digits];  // entry_[i][d] = [(d + 1) 256^i]P
};

}  // namespace gapsbench::baselines
