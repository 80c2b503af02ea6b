# A project of its own that uses an installed gapsbench. From the root of a checkout:
#
#   cmake -S kernels -B /tmp/kernels && cmake --install /tmp/kernels --prefix /tmp/prefix
#   cmake -S examples/library -B /tmp/example -DCMAKE_PREFIX_PATH=/tmp/prefix
#   cmake --build /tmp/example && /tmp/example/verify_batch
cmake_minimum_required(VERSION 3.25)
set(CMAKE_BUILD_TYPE Release CACHE STRING "The kernels are far too slow without optimization.")
project(gapsbench_example CXX)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  cmake_minimum_required(VERSION 3.25.2)  # Older ones cannot ask nvcc for C++20.
  set(chosen_cards "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
  enable_language(CUDA)
  # Unless cards were chosen, compile for those of this machine, if it has any.
  if(NOT chosen_cards AND CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}" CACHE STRING "" FORCE)
  endif()
endif()

find_package(gapsbench REQUIRED)

add_executable(verify_batch verify_batch.cpp)
target_link_libraries(verify_batch PRIVATE gapsbench::kernels)

if(CMAKE_CUDA_COMPILER)
  target_sources(verify_batch PRIVATE on_gpu.cu)
  target_compile_definitions(verify_batch PRIVATE WITH_CUDA)

  add_executable(pairing_in_kernel pairing_in_kernel.cu)
  target_link_libraries(pairing_in_kernel PRIVATE gapsbench::kernels)
endif()
