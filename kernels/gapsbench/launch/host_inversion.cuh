// Inverts a batch on the host between two kernels, by Montgomery's trick (Guess, section III-G).
// The first kernel has put the values in launch.work, and the second finds their inverses there.
#pragma once

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>

#include "gapsbench/field/batch_inverse.hpp"
#include "gapsbench/field/fp.hpp"
#include "gapsbench/launch/cuda_check.cuh"
#include "gapsbench/launch/interface.hpp"
#include "gapsbench/launch/workers.hpp"

namespace gapsbench {

// A CUDA unit's switches, changed so that its field runs fast on the host.
template <class Config, CpuMul Mul>
struct WithHostLimbs : Config {
  static constexpr auto backend = Backend::cpu;
  static constexpr auto cpu_mul = Mul;
  static constexpr int cpu_limbs = 64;
  using arith = Arith::ptx;
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = Inline::fq;
  using reduction = Reduction::generic;
};

inline std::mutex host_workers_mutex;  // Several streams share the workers.

inline Workers& host_workers() {
  static Workers workers(allowed_cores());
  return workers;
}

// Splits the values into pieces that each take one inversion. A piece stays in its core's cache
// between the two passes of Montgomery's trick.
template <class F>
void invert_on_all_cores(std::span<F> values) {
  constexpr std::size_t piece = 1024;
  const std::scoped_lock lock(host_workers_mutex);
  const std::size_t pieces = (values.size() + piece - 1) / piece;
  std::atomic<std::size_t> next = 0;
  host_workers().run(std::min<std::size_t>(host_workers().size(), pieces),
                     [&](unsigned /*worker*/) {
                       F prefix[piece];
                       for (auto first = next.fetch_add(piece); first < values.size();
                            first = next.fetch_add(piece)) {
                         invert_all<F, false>(
                             std::min(piece, values.size() - first),
                             [&](u32 i) -> F& { return values[first + i]; },
                             [&](u32 i) -> F& { return prefix[i]; });
                       }
                     });
}

inline bool processor_has_mulx() {
#ifdef __x86_64__
  // Clang's __builtin_cpu_supports may not know ADX.
  static const bool found = [] {
    unsigned words[4] = {};
    __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]);
    return (words[1] & bit_BMI2) != 0 && (words[1] & bit_ADX) != 0;
  }();
  return found;
#else
  return false;
#endif
}

template <CpuMul Mul, class Modulus, class Config>
void invert_as_host(std::span<Fp<Modulus, Config>> values) {
  using F = Fp<Modulus, WithHostLimbs<Config, Mul>>;
  invert_on_all_cores(std::span(reinterpret_cast<F*>(values.data()), values.size()));
}

// Enqueues the copy to the host, the inversion and the copy back on the stream, and returns without
// waiting.
template <class F>
void invert_on_host(const Launch& launch, cudaStream_t stream) {
  const std::size_t bytes = sizeof(F) * launch.count;
  // Start the workers here, since that may fail and the task must not throw.
  host_workers();
  const auto task = [](void* owned) {
    const std::unique_ptr<std::span<F>> values(static_cast<std::span<F>*>(owned));
    processor_has_mulx() ? invert_as_host<CpuMul::mulx>(*values)
                         : invert_as_host<CpuMul::plain>(*values);
  };
  check(cudaMemcpyAsync(launch.host_work, launch.work, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaLaunchHostFunc(stream, task,
                           new std::span<F>(static_cast<F*>(launch.host_work), launch.count)));
  check(cudaMemcpyAsync(launch.work, launch.host_work, bytes, cudaMemcpyHostToDevice, stream));
}

}  // namespace gapsbench
