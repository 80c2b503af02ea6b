// Simultaneous inversion by the host, between two kernels (Guess, section III-G). The first has put
// the values in launch.work, and the second finds their inverses there.
#pragma once

#include <sched.h>

#include <algorithm>
#include <future>
#include <memory>
#include <span>
#include <vector>

#include "field/batch_inverse.hpp"
#include "field/fp.hpp"
#include "runner/cuda_check.cuh"
#include "runner/interface.hpp"

namespace gapsbench {

template <class Config>
struct WithHostLimbs : Config {
  static constexpr int cpu_limbs = 64;
  static constexpr auto arith = Arith::ptx;
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = Inline::fq;
};

// A piece stays in the core's cache between the trick's two passes.
template <class F>
void invert_in_pieces(std::span<F> values) {
  constexpr std::size_t piece = 1024;
  F spare[piece];
  for (std::size_t first = 0; first < values.size(); first += piece) {
    invert_all<F, false>(
        std::min(piece, values.size() - first), [&](u32 i) -> F& { return values[first + i]; },
        [&](u32 i) -> F& { return spare[i]; });
  }
}

// A share for which no thread can be started is done by this one.
template <class F>
void invert_on_all_cores(std::span<F> values) {
  constexpr std::size_t worth_a_thread = 2048;
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const std::size_t share = std::max(worth_a_thread, values.size() / cores + 1);
  std::vector<std::future<void>> others;
  for (; values.size() > share; values = values.subspan(share)) {
    others.push_back(std::async(invert_in_pieces<F>, values.first(share)));
  }
  invert_in_pieces(values);
  for (auto& other : others) other.get();
}

template <class OnDevice>
struct HostField;

template <class Modulus, class Config>
struct HostField<Fp<Modulus, Config>> {
  using Type = Fp<Modulus, WithHostLimbs<Config>>;
};

// It only puts work on the stream.
template <class OnDevice>
void invert_on_host(const Launch& launch, cudaStream_t stream) {
  using F = typename HostField<OnDevice>::Type;
  const std::size_t bytes = sizeof(F) * launch.count;
  const auto task = [](void* owned) {
    invert_on_all_cores(*std::unique_ptr<std::span<F>>(static_cast<std::span<F>*>(owned)));
  };
  check(cudaMemcpyAsync(launch.host_work, launch.work, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaLaunchHostFunc(stream, task,
                           new std::span<F>(static_cast<F*>(launch.host_work), launch.count)));
  check(cudaMemcpyAsync(launch.work, launch.host_work, bytes, cudaMemcpyHostToDevice, stream));
}

}  // namespace gapsbench
