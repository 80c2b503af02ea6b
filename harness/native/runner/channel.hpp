// Provides the streams of the runner's requests and replies. They are its standard input and output
// under other descriptors, so that a kernel which prints cannot disturb them.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <ext/stdio_filebuf.h>
#include <iostream>
#include <limits>
#include <stdexcept>

namespace gapsbench {

inline std::istream& requests() {
  static __gnu_cxx::stdio_filebuf<char> buffer(dup(STDIN_FILENO), std::ios::in);
  static std::istream stream(&buffer);
  return stream;
}

inline std::ostream& replies() {
  static __gnu_cxx::stdio_filebuf<char> buffer(dup(STDOUT_FILENO), std::ios::out);
  static std::ostream stream(&buffer);
  return stream;
}

// After this, what the process prints goes to its standard error.
inline void take_over_standard_streams() {
  requests();
  replies().precision(std::numeric_limits<float>::max_digits10);
  if (std::freopen("/dev/null", "r", stdin) == nullptr) {
    throw std::runtime_error("cannot open /dev/null");
  }
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

}  // namespace gapsbench
