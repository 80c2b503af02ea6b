// Tells the harness whether a unit of signers has a nonce generator other than the default one.
// gapsbench/checks/own_nonces.py then verifies its signatures, which it cannot predict.
#pragma once

#include <type_traits>

#include "units/exports.hpp"

// A unit includes this header after its Chosen.
// NOLINTNEXTLINE(misc-definitions-in-headers): a unit is one translation unit.
const char* gapsbench_about() {
  using namespace gapsbench;
  return std::is_same_v<Chosen::nonce_source, NonceSource::chacha20> ? "" : "own_nonces\n";
}
