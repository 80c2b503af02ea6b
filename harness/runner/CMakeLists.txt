cmake_minimum_required(VERSION 3.25)
project(gapsbench_runner CXX)

include(../cmake/dependencies.cmake)
gapsbench_require_benchmark()

add_executable(runner main.cpp sampling.cpp cpu_executor.cpp)
set_target_properties(runner PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
target_include_directories(runner PRIVATE ..)
target_compile_options(runner PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
target_link_options(runner PRIVATE -s -Wl,--build-id=none)
target_link_libraries(runner PRIVATE benchmark::benchmark ${CMAKE_DL_LIBS})

if(LANGUAGE STREQUAL "CUDA")
  enable_language(CUDA)
  target_sources(runner PRIVATE cuda_executor.cu)
  set_target_properties(runner PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  target_compile_definitions(runner PRIVATE GAPSBENCH_WITH_CUDA)
endif()
