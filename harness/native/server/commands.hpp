// Declares the program's two commands. Each reads its Config from stdin.
#pragma once

namespace gapsbench {

// Answers clients until SIGTERM or SIGINT comes: see server.cpp.
void serve();

// Sends requests to running servers, and prints what it has measured: see load_generator.cpp.
void generate_load();

}  // namespace gapsbench
