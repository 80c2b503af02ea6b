# One unit: families/${FAMILY}.cpp as ${LANGUAGE} (CXX or CUDA), with the switches.hpp that the
# harness has put in the build folder.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_unit ${LANGUAGE})

add_library(unit MODULE families/${FAMILY}.cpp)
set_source_files_properties(families/${FAMILY}.cpp PROPERTIES LANGUAGE ${LANGUAGE})
set_target_properties(unit PROPERTIES
  PREFIX ""
  ${LANGUAGE}_STANDARD 20
  ${LANGUAGE}_STANDARD_REQUIRED ON
  ${LANGUAGE}_VISIBILITY_PRESET hidden)
target_include_directories(unit PRIVATE .. ../../../kernels ${CMAKE_BINARY_DIR})

# g++'s vectorizer moves limbs through SSE registers, between scalar instructions, and loses by it.
target_compile_options(unit PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:-O2;-fno-tree-vectorize;-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--resource-usage>"
  ${FLAGS})

# Symbols would hold temporary names. Without them, equal code gives an equal file.
target_link_options(unit PRIVATE -s -Wl,--build-id=none)
