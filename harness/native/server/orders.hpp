// What gapsbench/service/ tells this program on stdin: numbers between spaces, and bytes after their
// count and one space. Keys thus never stand on a command line.
#pragma once

#include <iostream>
#include <stdexcept>
#include <string>

#include "server/frame.hpp"

namespace gapsbench {

template <class T = std::size_t>
T ordered() {
  T value{};
  if (!(std::cin >> value)) throw std::invalid_argument("the orders are malformed");
  return value;
}

inline Bytes ordered_bytes() {
  Bytes bytes(ordered());
  std::cin.ignore();
  std::cin.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!std::cin) throw std::invalid_argument("the orders end early");
  return bytes;
}

inline std::string ordered_text() {
  const Bytes bytes = ordered_bytes();
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The two things that it can be told to do.
void serve();
void generate_load();

}  // namespace gapsbench
