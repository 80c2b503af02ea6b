# Builds the runner, the process that loads units and times their kernels.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_runner CXX)

include(../cmake/dependencies.cmake)
include(../cmake/executors.cmake)
gapsbench_require_benchmark()

add_executable(runner main.cpp sampling.cpp)
gapsbench_add_executors(runner)
target_compile_options(runner PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
target_link_libraries(runner PRIVATE benchmark::benchmark)
# Symbols would hold temporary names. Without them, equal code gives an equal file.
target_link_options(runner PRIVATE -s -Wl,--build-id=none)
