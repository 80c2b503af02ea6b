// Divides the work of filling a precomputed table among the table's parts.
//
// A table is filled by calling fill(base, job) for each job below its constant `jobs`. A GPU runs
// all jobs at once, and a CPU runs them in order. A table with several parts numbers their jobs
// consecutively.
#pragma once

#include "gapsbench/base/calls.hpp"

namespace gapsbench {

class FillJob {
 public:
  GB_INLINE explicit FillJob(int number) : number_(number) {}

  // Runs this job if it belongs to `part`. Call this once for each part, always in the same order.
  template <class Part, class... Base>
  GB_INLINE void run_if_in(Part& part, const Base&... base) {
    if (number_ >= 0 && number_ < Part::jobs) part.fill(base..., number_);
    number_ -= Part::jobs;
  }

 private:
  int number_;
};

}  // namespace gapsbench
