// Stands in for units/unit.hpp. A family then compiles, in a moment, to a program that prints each
// operation's name and the mangled type of a pointer to it. That type is in its kernels' symbols.
#pragma once

#include <cstdio>
#include <typeinfo>

#include "units/exports.hpp"

namespace gapsbench {

template <class Op>
Operation describe(const char* name) {
  std::printf("%s %s\n", name, typeid(Op*).name());
  return {};
}

}  // namespace gapsbench

// NOLINTNEXTLINE(misc-definitions-in-headers): the program is one translation unit.
int main() {
  std::span<const gapsbench::Operation> operations;
  gapsbench_operations(operations);
}
