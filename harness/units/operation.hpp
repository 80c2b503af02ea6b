// What an operation provides, to run on either executor:
//
//   Input, Output            one item, as canonical bytes
//   Context                  a form of the template below
//   run(input, context)      returns the Output
//
// One with a Table also has Base, the bytes to build it from, and fill(table, base, job).
#pragma once

#include <cstring>
#include <span>
#include <stdexcept>
#include <type_traits>

#include "base/calls.hpp"

namespace gapsbench {

struct None {};

template <class SharedTable = None, class ThreadScratch = None>
struct ContextOf {
  using Table = SharedTable;
  using Scratch = ThreadScratch;

  const Table* table;
  Scratch* scratch;
  int links;  // Of a chain; see variants/operations.yaml.
};

template <class Op>
inline constexpr bool has_table = !std::is_same_v<typename Op::Context::Table, None>;

template <class Op>
typename Op::Base read_base(std::span<const std::byte> bytes) {
  typename Op::Base base;
  if (bytes.size() != sizeof base) throw std::invalid_argument("the base has the wrong size");
  std::memcpy(&base, bytes.data(), sizeof base);
  return base;
}

}  // namespace gapsbench
