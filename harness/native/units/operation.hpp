// What an operation provides, to run on either back end. It derives from Primitive, Bulk or
// Scheme, and redeclares what it needs:
//
//   Input, Output    one item, as canonical bytes (gapsbench/inputs/record_layout.py)
//   Base             the bytes that all items share
//   Table            made from those beforehand, by Table::jobs calls of fill(table, base, job)
//   Scratch          a thread's own space
//   work(step)       how that step's threads may work together
#pragma once

#include "base/byte_span.hpp"
#include "base/bytes.hpp"
#include "base/lockstep.hpp"
#include "base/team.hpp"
#include "runner/interface.hpp"

namespace gapsbench {

// A step that is not `alone` may wait for its whole block, so it asks may_skip before it leaves
// early. Spare lanes repeat an item, and write the same bytes. One `teams` also takes an Item
// with several lanes, which has no Scratch. Neither is the last step of a scheme.
enum class Cooperation : std::uint8_t { none, lockstep, teams };

struct OperationDefaults {
  using Base = None;
  using Table = None;
  using Scratch = None;
  using Cache = None;
  using State = None;
  static constexpr int steps = 1;
  static constexpr int steps_ahead = 0;  // See stages.hpp.
  static constexpr int lanes = 1;        // Of a GPU, that all run each item. It divides 32.
  static constexpr bool forked = false;
  static constexpr int power_step = -1;  // The one for which `power_warps` counts.
  static constexpr Cooperation cooperation(int /*step*/) { return Cooperation::none; }
};

// Records of one size, and `Output run(item)`, or the steps of stages.hpp.
struct Primitive : OperationDefaults {};

// Records of one size, and the members of bulk.hpp.
struct Bulk : OperationDefaults {};

// Records that go on with text, and `void step(Index<i>, item)` for each i below `steps`. Steps may
// be separate kernels, so they share only the State, and no member of Scratch while they overlap.
// If `forked`, the last but one needs none before it. Only the last writes the output, which it
// finds zeroed.
//
// An Input ends with `u32 length[]`, one for each of its texts. An Output has a `status`, and room
// for variable_output_bytes(input) after it.
struct Scheme : OperationDefaults {
  template <class Input>
  static u32 variable_output_bytes(const Input& /*in*/) {
    return 0;
  }
};

template <class Op, int Lanes>
using ScratchOn = std::conditional_t<Lanes == 1, typename Op::Scratch, None>;

// Whether an item that is already refused may leave out a step's work.
template <class Config, int Lanes>
inline constexpr bool may_skip = Lanes == 1 && !InLockstep<Config>;

template <class Op, int Lanes = 1>
struct Item {
  const typename Op::Input& in;
  typename Op::Output& out;
  typename Op::State& state;
  ScratchOn<Op, Lanes>& scratch;
  const Launch& launch;
  u32 index;  // In the whole batch.

  GB_INLINE const auto& base() const { return *static_cast<const typename Op::Base*>(launch.base); }
  GB_INLINE const auto& table() const {
    return *static_cast<const typename Op::Table*>(launch.table);
  }
  GB_INLINE auto* cache() const { return static_cast<typename Op::Cache*>(launch.cache); }

  GB_INLINE ByteSpan variable_input(int which) const {
    const auto* data = reinterpret_cast<const u8*>(&in + 1);
    for (int i = 0; i < which; ++i) data += in.length[i];
    return {data, in.length[which]};
  }

  GB_INLINE u8* variable_output() const { return reinterpret_cast<u8*>(&out + 1); }
};

}  // namespace gapsbench
