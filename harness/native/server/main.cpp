// The main program of the service: `service serve` is the server, `service echo` the echo server,
// and `service load` the load generator.

#include <malloc.h>

#include <iostream>
#include <stdexcept>
#include <string>

#include "server/commands.hpp"
#include "server/frame.hpp"

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Keep the memory of freed frames for the next ones. Fresh pages can cost more than the kernels
  // do.
  mallopt(M_MMAP_THRESHOLD, 2 * gapsbench::max_frame_bytes);
  mallopt(M_TRIM_THRESHOLD, 8 * gapsbench::max_frame_bytes);
#endif
  try {
    std::ios::sync_with_stdio(false);
    const std::string command = argc == 2 ? std::span(argv, 2)[1] : "";
    if (command == "serve") {
      gapsbench::serve();
    } else if (command == "echo") {
      gapsbench::echo();
    } else if (command == "load") {
      gapsbench::generate_load();
    } else {
      throw std::invalid_argument("say serve, echo or load");
    }
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "error: " << failure.what() << '\n';
    return 1;
  }
}
