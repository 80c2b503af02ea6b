// Chooses how SM4's S-box is stored, from the switch `sbox`, and loads it into that memory.
#pragma once

#include <algorithm>

#include "gapsbench/cipher/sm4_t_tables.hpp"
#include "switches.hpp"

namespace gapsbench::sm4 {

#ifdef __CUDACC__

static __constant__ SboxTable in_constant_memory = sbox_table;

// Returns how many T-tables fit into a block's shared memory. A block can have 64 KB on sm_75, 99
// KB on sm_86, sm_89 and sm_12x, and at least 163 KB on the others.
constexpr int most_tables(int architecture) {
  if (architecture < 800) return 1;
  return architecture == 860 || architecture == 890 || architecture >= 1200 ? 2 : 4;
}

template <class Config>
struct SboxChoice {
  using Tables = TTables<std::min(Config::t_tables, most_tables(__CUDA_ARCH_LIST__)), 32>;
  static constexpr u32 table_words = Config::sbox == Sbox::t_tables ? Tables::words : 0;
  static constexpr bool is_shared = table_words != 0 || Config::sbox == Sbox::shared;
  static constexpr u32 shared_bytes = is_shared ? sizeof(u32) * table_words + sizeof(SboxTable) : 0;

  // Fills the shared memory, if any is used, and returns the Lookup. Every thread of the block must
  // call this.
  __device__ __forceinline__ static auto load() {
    if constexpr (is_shared) {
      extern __shared__ uint4 shared_memory[];
      const u8* sbox = ByteSbox::global().at;
      auto* bytes = reinterpret_cast<u8*>(shared_memory + table_words / 4);
      for (u32 i = threadIdx.x; i < sizeof(SboxTable); i += Config::block) bytes[i] = sbox[i];
      if constexpr (table_words != 0) {
        for (u32 i = threadIdx.x; i < table_words / 4; i += Config::block) {
          const u32 entry = Tables::entry(4 * i, sbox);
          shared_memory[i] = {entry, entry, entry, entry};
        }
        __syncthreads();
        return Tables(reinterpret_cast<const u32*>(shared_memory), threadIdx.x % 32, {bytes});
      } else {
        __syncthreads();
        return ByteSbox{bytes};
      }
    } else {
      return Config::sbox == Sbox::constant ? ByteSbox{in_constant_memory.at} : ByteSbox::global();
    }
  }
};

#else

// A CPU has one kind of memory and no banks, so it needs only one copy of each table.
template <class Config>
struct SboxChoice {
  using Tables = TTables<Config::t_tables, 1>;

  struct Entries {
    u32 at[Tables::words] = {};
    constexpr Entries() {
      for (u32 i = 0; i < Tables::words; ++i) at[i] = Tables::entry(i, sbox_table.at);
    }
  };

  GB_INLINE static auto load() {
    if constexpr (Config::sbox == Sbox::t_tables) {
      static constexpr Entries entries;
      return Tables(entries.at, 0, ByteSbox::global());
    } else {
      return ByteSbox::global();
    }
  }
};

#endif

}  // namespace gapsbench::sm4
