// Reading a table in global memory, in which every lane has another entry.
#pragma once

#include "base/calls.hpp"
#include "switches.hpp"

namespace gapsbench {

// Only some families have the switch, and only on a GPU.
template <class Config>
concept StagedLookup = Config::lookup == Lookup::staged;

// Starts an entry on its way to the L2 cache.
template <class Config, class Entry>
GB_INLINE void announce([[maybe_unused]] const Entry& entry) {
#ifdef __CUDA_ARCH__
  if constexpr (StagedLookup<Config>) {
    repeat<(sizeof(Entry) + 63) / 64>([&](int i) GB_LAMBDA {
      asm volatile("prefetch.L2 [%0];" : : "l"(reinterpret_cast<const char*>(&entry) + 64 * i));
    });
  }
#endif
}

// A product in Fq12 reads its operand three times. A copy on the stack makes two of them cheap.
template <class Config, class Entry>
using Fetched = std::conditional_t<StagedLookup<Config>, const Entry, const Entry&>;

}  // namespace gapsbench
