// Specifies what an operation must provide to run on either back end. An operation derives from
// Primitive, Bulk or Scheme, names its Config, and redeclares those of the following that it needs:
//
//   Input, Output      one item's records, as canonical bytes
//                      (harness/gapsbench/inputs/record_layout.py)
//   Base               the bytes that all items share
//   Table              precomputed from the Base, by Table::jobs calls of fill(table, base, job)
//   Scratch            working memory of one thread
//   Cache              memory that all threads share, and that lasts from batch to batch
//   State              what an item's steps pass to each other
//   cooperation(step)  how that step's threads may work together
#pragma once

#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/base/bytes.hpp"
#include "gapsbench/base/lockstep.hpp"
#include "gapsbench/base/team.hpp"
#include "gapsbench/launch/interface.hpp"

namespace gapsbench {

// How the threads of a step may work together, where the switches ask for it:
//
//   none      Each thread computes its item independently.
//   lockstep  The step may wait at barriers for its whole block.
//   teams     As lockstep. The step also takes an Item with several lanes, which has no Scratch.
//
// A step with cooperation must check may_skip before it returns early, and must not be the last
// step of a scheme. Lanes without an item of their own repeat another, and write the same bytes.
enum class Cooperation : std::uint8_t { none, lockstep, teams };

// The members of an operation that does not redeclare them.
struct OperationDefaults {
  using Base = None;
  using Table = None;
  using Scratch = None;
  using Cache = None;
  using State = None;
  static constexpr int steps = 1;
  static constexpr int steps_ahead = 0;  // See stages.hpp.
  static constexpr int lanes = 1;  // GPU lanes that run each item together. This must divide 32.
  static constexpr bool forked = false;
  static constexpr int power_step = -1;  // The step to which the switch `power_warps` applies.
  static constexpr Cooperation cooperation(int /*step*/) { return Cooperation::none; }
};

// An operation whose records have a fixed size. It has `Output run(item)`, or steps as a Scheme
// has them, each of which is a kernel, or the stages of stages.hpp.
struct Primitive : OperationDefaults {};

// An operation whose records have a fixed size, and which has the members that bulk.hpp lists.
struct Bulk : OperationDefaults {};

// An operation whose records are followed by fields of variable length, such as a message. It has
// `void step(Index<i>, item)` for each i below `steps`.
//
// Steps may be separate kernels, so they share only the State. If `forked`, the last step but one
// needs none before it, and may run beside them. Steps that overlap in this way must not use the
// same member of Scratch. Only the last step writes the output, which it finds zeroed.
//
// An Input ends with `u32 length[]`, one length for each variable input. An Output has a `status`,
// and is followed by room for variable_output_bytes(input) bytes.
struct Scheme : OperationDefaults {
  template <class Input>
  static u32 variable_output_bytes(const Input& /*in*/) {
    return 0;
  }
};

template <class Op, int Lanes>
using ScratchOn = std::conditional_t<Lanes == 1, typename Op::Scratch, None>;

// Whether an item that has already failed may skip a step's work. It may not if other threads would
// wait for it at a barrier or a shuffle.
template <class Config, int Lanes>
inline constexpr bool may_skip = Lanes == 1 && !uses_barriers<Config>;

// All that a step can reach of one item and its launch.
template <class Op, int Lanes = 1>
struct Item {
  const typename Op::Input& in;
  typename Op::Output& out;
  typename Op::State& state;
  ScratchOn<Op, Lanes>& scratch;
  const Launch& launch;
  u32 index;  // The item's position in the whole batch.

  GB_INLINE const auto& base() const { return *static_cast<const typename Op::Base*>(launch.base); }
  GB_INLINE const auto& table() const {
    return *static_cast<const typename Op::Table*>(launch.table);
  }
  GB_INLINE auto* cache() const { return static_cast<typename Op::Cache*>(launch.cache); }

  // Returns one of the fields of variable length, which follow the Input without gaps.
  GB_INLINE ByteSpan variable_input(int which) const {
    const auto* data = reinterpret_cast<const u8*>(&in + 1);
    for (int i = 0; i < which; ++i) data += in.length[i];
    return {data, in.length[which]};
  }

  GB_INLINE u8* variable_output() const { return reinterpret_cast<u8*>(&out + 1); }
};

}  // namespace gapsbench
