// Threads that work together. Either way needs every thread of a block to take the same path.
#pragma once

#include <cstring>

#include "base/uint.hpp"

namespace gapsbench {

// Neighbouring lanes that share an item. A warp's last two lanes mirror its first two.
inline constexpr int team_lanes = 6;
inline constexpr int teams_per_warp = 32 / team_lanes;

#ifdef __CUDACC__
__device__ __forceinline__ unsigned team_in_warp() {
  return threadIdx.x % 32 / team_lanes % teams_per_warp;
}
#endif

// A value of which each lane of a team holds one part. A CPU holds all, and plays the lanes in
// turn.
template <class T, int Width = team_lanes>
class PerLane {
 public:
  // Each lane's part is make(lane).
  template <class Make>
  GB_INLINE static PerLane of(const Make& make) {
    PerLane r;
#ifdef __CUDA_ARCH__
    r.part_[0] = make(static_cast<int>(threadIdx.x % 32 % Width));
#else
    repeat<parts, false>([&](int lane) GB_LAMBDA { r.part_[lane] = make(lane); });
#endif
    return r;
  }

  // The part of the lane that asks.
  GB_INLINE const T& own(int lane) const { return part_[lane % parts]; }

  // Any lane's part. The whole warp must ask together.
  GB_INLINE T at(int lane) const {
#ifdef __CUDA_ARCH__
    if constexpr (Width == 1) return part_[0];
    u32 words[sizeof(T) / 4];
    std::memcpy(words, part_, sizeof words);
    constexpr int segment = 32 % Width == 0 ? Width : 32;
    const unsigned source = (segment == 32 ? team_in_warp() * Width : 0) + lane;
    repeat<sizeof(T) / 4>(
        [&](int i) GB_LAMBDA { words[i] = __shfl_sync(~0U, words[i], source, segment); });
    T r;
    std::memcpy(&r, words, sizeof words);
    return r;
#else
    return part_[lane];
#endif
  }

  // Bit i is test(the part of lane i). The whole warp must ask together.
  template <class Test>
  GB_INLINE u32 ballot(const Test& test) const {
    static_assert(32 % Width == 0);
#ifdef __CUDA_ARCH__
    if constexpr (Width > 1) {
      return (__ballot_sync(~0U, test(part_[0])) >> (threadIdx.x % 32 / Width * Width)) %
             (1U << Width);
    }
#endif
    u32 bits = 0;
    repeat<parts>([&](int lane) GB_LAMBDA { bits |= static_cast<u32>(test(part_[lane])) << lane; });
    return bits;
  }

 private:
#ifdef __CUDACC__
  static constexpr int parts = 1;
#else
  static constexpr int parts = Width;
#endif

  T part_[parts];
};

}  // namespace gapsbench
