// Specifies staged operations, in which items share work such as an inversion. A staged operation
// lists its `Stages` in a tuple, and has as many `steps`. Each stage is one of:
//
//   PerItemStage  Runs Op::step(Index<i>, item) for each item, as in operation.hpp.
//   None          Stands for a stage that the switches leave out.
//   a BatchStage  All threads call run(launch, call), for each call below `calls`. The stage finds
//                 the items' States in launch.states.
//
// The first `steps_ahead` stages need nothing from a request, so they may run before it arrives.
// The header of a staged operation must include stage_backend.hpp.
#pragma once

#include <algorithm>
#include <tuple>

#include "gapsbench/launch/operation.hpp"

namespace gapsbench {

struct PerItemStage {};

// The base of the stages that work on the whole batch.
struct BatchStage {
  static constexpr int calls = 1;
  static constexpr int lanes = 1;                     // With more, a GPU launches so many per item.
  static constexpr std::size_t work_bytes = 0;        // Bytes of launch.work for each item.
  static constexpr std::size_t persisting_bytes = 0;  // How many of those L2 should keep.
  static constexpr bool on_host = false;              // See host_inversion.cuh.
};

// A stage that exists only if Present.
template <bool Present, class Stage>
using When = std::conditional_t<Present, Stage, None>;

template <class Op, int Step>
using StageOf = std::tuple_element_t<Step, typename Op::Stages>;

template <class Stage>
concept IsBatchStage = std::is_base_of_v<BatchStage, Stage>;

// Whether a launch of this part of the operation runs the step.
template <class Op>
constexpr bool part_has_step(Part part, int step) {
  return part == Part::whole || (part == Part::ahead) == (step < Op::steps_ahead);
}

// The bytes of launch.work that an item needs. The stages reuse the same memory, so this is the
// largest of their needs.
template <class Op>
inline constexpr std::size_t work_bytes_of = std::apply(
    []<class... Stage>(Stage... /*stages*/) {
      return std::max({std::conditional_t<IsBatchStage<Stage>, Stage, BatchStage>::work_bytes...});
    },
    typename Op::Stages{});

}  // namespace gapsbench
