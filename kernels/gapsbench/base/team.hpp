// Defines teams: groups of neighbouring lanes of a warp that compute one item together, and
// exchange values by shuffles. All lanes of the warp must take the same path.
#pragma once

#include <cstring>

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// A warp holds five teams of six lanes. Its two remaining lanes repeat the work of its first two.
inline constexpr int team_lanes = 6;

// In a warp team, each of the six members is four lanes. The warp's other eight lanes repeat the
// work of its first eight.
inline constexpr int warp_team_lanes = 4 * team_lanes;

#ifdef __CUDACC__
template <int Lanes>
__device__ __forceinline__ unsigned team_in_warp() {
  return threadIdx.x % 32 / Lanes % (32 / Lanes);
}
#endif

// The number of neighbouring lanes over which one T is spread.
template <class T>
inline constexpr int lanes_of = 1;

template <class T>
  requires(T::lanes > 1)
inline constexpr int lanes_of<T> = T::lanes;

// Whether any lane of the warp passes true. The whole warp must call this together. A CPU computes
// one item at a time.
GB_INLINE bool any_in_warp(bool value) {
#ifdef __CUDA_ARCH__
  return __any_sync(~0U, static_cast<int>(value)) != 0;
#else
  return value;
#endif
}

// One value of type T in each of Width neighbouring lanes. On a GPU, each lane stores only its own
// part. A CPU stores all parts, and emulates the lanes one after another. If a T is itself spread
// over several lanes, these count as one here.
template <class T, int Width = team_lanes>
class PerLane {
 public:
  // Sets each lane's part to make(lane), where `lane` counts from 0 to Width - 1.
  template <class Make>
  GB_INLINE static PerLane of(const Make& make) {
    PerLane r;
#ifdef __CUDA_ARCH__
    r.part_[0] = make(static_cast<int>(threadIdx.x % 32 / lanes_of<T> % Width));
#else
    repeat<parts, false>([&](int lane) GB_LAMBDA { r.part_[lane] = make(lane); });
#endif
    return r;
  }

  // Returns the calling lane's own part. `lane` must be that lane's number.
  GB_INLINE const T& own(int lane) const { return part_[lane % parts]; }

  // Returns the part of any lane, by a shuffle. The whole warp must call this together.
  GB_INLINE T at(int lane) const {
#ifdef __CUDA_ARCH__
    if constexpr (Width == 1) return part_[0];
    u32 words[sizeof(T) / 4];
    std::memcpy(words, part_, sizeof words);
    constexpr int lanes = Width * lanes_of<T>;
    constexpr int segment = 32 % lanes == 0 ? lanes : 32;
    const unsigned first = segment == 32 ? team_in_warp<lanes>() * lanes : 0;
    const unsigned source = first + lane * lanes_of<T> + threadIdx.x % lanes_of<T>;
    repeat<sizeof(T) / 4>(
        [&](int i) GB_LAMBDA { words[i] = __shfl_sync(~0U, words[i], source, segment); });
    T r;
    std::memcpy(&r, words, sizeof words);
    return r;
#else
    return part_[lane];
#endif
  }

  // Returns a mask whose bit i is test(the part of lane i). The whole warp must call this together.
  template <class Test>
  GB_INLINE u32 ballot(const Test& test) const {
    static_assert(32 % Width == 0 && lanes_of<T> == 1);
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
