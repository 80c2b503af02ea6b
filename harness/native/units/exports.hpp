// Declares the functions that a unit exports. A unit is a shared library that holds one family of
// operations, built with one set of switches for one back end.
#pragma once

#include <span>

#include "gapsbench/launch/interface.hpp"

// Every unit exports this function, which lists the unit's operations.
extern "C" __attribute__((visibility("default"))) void gapsbench_operations(
    std::span<const gapsbench::Operation>& operations);

// An adapter also exports this, to describe its library: see baselines/common/registry.hpp.
extern "C" __attribute__((visibility("default"))) const char* gapsbench_about();
