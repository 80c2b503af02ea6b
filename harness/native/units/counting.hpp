// Makes a CPU unit count its operations in Fq, if this header is included before the family. The
// unit must run on one thread. The totals go to the file that GAPSBENCH_TALLY names, where
// harness/gapsbench/machine_code/counting.py reads them.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>

#include "gapsbench/field/p256.hpp"
#include "gapsbench/field/pairing_primes.hpp"
#include "gapsbench/field/sm2.hpp"

namespace gapsbench {

struct MappedCounter {
  GB_CALL static void record(FieldEvent event) {
    static Totals& totals = mapped();
    static bool inverting = false;
    ++totals[inverting ? 1 : 0][static_cast<int>(event)];
    if (event >= FieldEvent::inversion_starts) inverting = event == FieldEvent::inversion_starts;
  }

 private:
  // The count of each event, first outside any inversion and then inside one.
  using Totals = u64[2][static_cast<int>(FieldEvent::inversion_ends) + 1];

  static Totals& mapped() {
    const char* path = std::getenv("GAPSBENCH_TALLY");
    const int file = path != nullptr ? open(path, O_RDWR) : -1;
    void* memory = mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) std::abort();
    return *static_cast<Totals*>(memory);
  }
};

template <class Curve, class Config>
struct OperationCounter<BaseModulus<Curve>, Config> : MappedCounter {};
template <class Config>
struct OperationCounter<sm2::Q, Config> : MappedCounter {};
template <class Config>
struct OperationCounter<p256::Q, Config> : MappedCounter {};

}  // namespace gapsbench
