// Operations in which items help each other, as by sharing an inversion. Such a one lists its
// `Stages` in a tuple, and has as many `steps`. Each stage is one of:
//
//   PerItemStage     Op::step(Index<i>, item), as in operation.hpp
//   None        left out by the switches
//   a Together  run(launch, call), for each call below `calls`, by all threads. It finds the items'
//               States in launch.states.
//
// The first `steps_ahead` need nothing of a request, so they may run before it comes.
#pragma once

#include <algorithm>
#include <tuple>

#include "units/operation.hpp"

namespace gapsbench {

struct PerItemStage {};

struct BatchStage {
  static constexpr int calls = 1;
  static constexpr std::size_t work_bytes = 0;        // Of launch.work, for each item.
  static constexpr std::size_t persisting_bytes = 0;  // Those at its start that L2 should keep.
  static constexpr bool on_host = false;              // See host_inversion.cuh.
};

template <bool Present, class Stage>
using When = std::conditional_t<Present, Stage, None>;

template <class Op>
concept Staged = requires { typename Op::Stages; };

template <class Op, int Step>
using StageOf = std::tuple_element_t<Step, typename Op::Stages>;

template <class Stage>
concept IsBatchStage = std::is_base_of_v<BatchStage, Stage>;

template <class Op>
constexpr bool part_has_step(Part part, int step) {
  return part == Part::whole || (part == Part::ahead) == (step < Op::steps_ahead);
}

// Stages take turns at the same memory.
template <class Op>
inline constexpr std::size_t work_bytes_of = std::apply(
    []<class... Stage>(Stage... /*stages*/) {
      return std::max({std::conditional_t<IsBatchStage<Stage>, Stage, BatchStage>::work_bytes...});
    },
    typename Op::Stages{});

}  // namespace gapsbench
