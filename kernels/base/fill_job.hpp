// A precomputed table is filled by `jobs` calls of fill(base, job). A GPU runs them all at once, a
// CPU in order. This deals one job number out to the parts of a larger table.
#pragma once

#include "base/calls.hpp"

namespace gapsbench {

class FillJob {
 public:
  GB_INLINE explicit FillJob(int number) : number_(number) {}

  template <class Part, class... Base>
  GB_INLINE void run_if_in(Part& part, const Base&... base) {
    if (number_ >= 0 && number_ < Part::jobs) part.fill(base..., number_);
    number_ -= Part::jobs;
  }

 private:
  int number_;
};

}  // namespace gapsbench
