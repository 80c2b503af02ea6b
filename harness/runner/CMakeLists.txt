cmake_minimum_required(VERSION 3.25)
project(gapsbench_runner CXX)

include(../cmake/dependencies.cmake)
gapsbench_require_benchmark()

add_executable(runner main.cpp sampling.cpp)
set_target_properties(runner PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
target_include_directories(runner PRIVATE ..)
target_compile_options(runner PRIVATE -Wall -Wextra)
target_link_options(runner PRIVATE -s)
target_link_libraries(runner PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})
