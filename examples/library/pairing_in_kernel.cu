// Calls SM9's pairing inside a kernel of one's own. Each thread tests that e([k]P1, P2) equals
// e(P1, [k]P2) for its own k, and differs from e(P1, P2). The program exits with 1 if a test fails.

#include <cstdio>

#include "gapsbench/config/presets.hpp"
#include "gapsbench/curve/multiply.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/pairing/pairing.hpp"

using Config = gapsbench::presets::Best<>;
using G1 = gapsbench::sm9::G1<Config>;
using G2 = gapsbench::sm9::G2<Config>;

constexpr int threads = 64;
__device__ int passed_threads = 0;

__global__ void __launch_bounds__(threads) test_bilinearity() {
  using gapsbench::multiply, gapsbench::pairing;
  const auto k = gapsbench::U256::from(threadIdx.x + 2);
  const auto p = G1::generator();
  const auto q = G2::generator();
  const auto value = pairing(multiply<G1>(p, k), q);
  if (value == pairing(p, multiply<G2>(q, k)) && !(value == pairing(p, q)))
    atomicAdd(&passed_threads, 1);
}

int main() {
  test_bilinearity<<<1, threads>>>();
  int passed = 0;
  cudaMemcpyFromSymbol(&passed, passed_threads, sizeof passed);
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
    std::fprintf(stderr, "The kernel did not run: %s.\n", cudaGetErrorString(status));
    return 1;
  }
  std::printf("The pairing is bilinear in %d of %d threads.\n", passed, threads);
  return passed == threads ? 0 : 1;
}
