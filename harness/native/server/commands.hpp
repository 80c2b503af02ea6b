// Declares the program's commands. Each reads its Config from stdin.
#pragma once

namespace gapsbench {

// Answers clients until SIGTERM or SIGINT comes: see server.cpp.
void serve();

// Answers every frame at once with zeros, until it is killed: see echo_server.cpp.
void echo();

// Sends requests to running servers, and prints what it has measured: see load_generator.cpp.
void generate_load();

}  // namespace gapsbench
