// Defines the values of the switch `sbox`, which say where SM4's S-box is stored, or that it is
// computed.
#pragma once

#include <algorithm>

#include "gapsbench/cipher/sm4_circuit.hpp"
#include "gapsbench/cipher/sm4_t_tables.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {
namespace sm4 {

// An S-box that needs no loading.
template <class SboxForm>
struct ReadySbox {
  static constexpr u32 shared_bytes = 0;
  GB_INLINE static SboxForm load() { return SboxForm::global(); }
};

#ifdef __CUDACC__

static __constant__ SboxTable in_constant_memory = sbox_table;

// Returns how many T-tables fit into a block's shared memory. A block can have 64 KB on sm_75, 99
// KB on sm_86, sm_89 and sm_12x, and at least 163 KB on the others.
constexpr int most_tables(int architecture) {
  if (architecture < 800) return 1;
  return architecture == 860 || architecture == 890 || architecture >= 1200 ? 2 : 4;
}

// A program that is compiled for several architectures has one layout for all of them.
template <int... Architectures>
inline constexpr int most_tables_on = std::min({most_tables(Architectures)...});

template <class Config>
struct ConstantSbox {
  static constexpr u32 shared_bytes = 0;
  __device__ __forceinline__ static ByteSbox load() { return {in_constant_memory.at}; }
};

// The S-box in shared memory, after the T-tables if there are any.
template <class Config, bool WithTables>
struct SharedSbox {
  using Tables = TTables<std::min(Config::t_tables, most_tables_on<__CUDA_ARCH_LIST__>), 32>;
  static constexpr u32 table_words = WithTables ? Tables::words : 0;
  static constexpr u32 shared_bytes = sizeof(u32) * table_words + sizeof(SboxTable);

  __device__ __forceinline__ static auto load() {
    extern __shared__ uint4 shared_memory[];
    const u8* sbox = ByteSbox::global().at;
    auto* bytes = reinterpret_cast<u8*>(shared_memory + table_words / 4);
    for (u32 i = threadIdx.x; i < sizeof(SboxTable); i += Config::block) bytes[i] = sbox[i];
    if constexpr (WithTables) {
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
  }
};

#else

// A CPU has one kind of memory and no banks, so it needs only one copy of each table.
template <class Config>
struct ConstantSbox : ReadySbox<ByteSbox> {};

template <class Config, bool WithTables>
struct SharedSbox : ReadySbox<ByteSbox> {};

template <class Config>
struct SharedSbox<Config, true> {
  using Tables = TTables<Config::t_tables, 1>;
  static constexpr u32 shared_bytes = 0;

  struct Entries {
    u32 at[Tables::words] = {};
    constexpr Entries() {
      for (u32 i = 0; i < Tables::words; ++i) at[i] = Tables::entry(i, sbox_table.at);
    }
  };

  GB_INLINE static Tables load() {
    static constexpr Entries entries;
    return Tables(entries.at, 0, ByteSbox::global());
  }
};

#endif

}  // namespace sm4

// A value names the S-box's Storage. Every thread of a block calls its load(), which fills
// `shared_bytes` of shared memory and returns an SboxForm of sm4.hpp. The host expands a key with
// the SboxForm OnHost.
template <class Policy, class Config>
concept SboxPolicy = requires(typename Policy::template Storage<Config> storage) {
  { storage.shared_bytes } -> std::convertible_to<u32>;
  { Policy::OnHost::global().substitute(0) } -> std::same_as<u32>;
};

struct Sbox::global {
  using OnHost = sm4::ByteSbox;
  template <class Config>
  using Storage = sm4::ReadySbox<sm4::ByteSbox>;
};

struct Sbox::constant : global {
  template <class Config>
  using Storage = sm4::ConstantSbox<Config>;
};

struct Sbox::shared : global {
  template <class Config>
  using Storage = sm4::SharedSbox<Config, false>;
};

struct Sbox::t_tables : global {
  template <class Config>
  using Storage = sm4::SharedSbox<Config, true>;
};

struct Sbox::circuit {
  using OnHost = sm4::CircuitSbox;
  template <class Config>
  using Storage = sm4::ReadySbox<sm4::CircuitSbox>;
};

}  // namespace gapsbench
