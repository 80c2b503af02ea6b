# The server and its load generator, as one program. ${FLAGS} is for a sanitizer or a draft.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_service CXX)

find_package(Threads REQUIRED)

add_executable(service main.cpp serve.cpp load.cpp ../runner/cpu_executor.cpp)
set_target_properties(service PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
set_target_properties(service PROPERTIES UNITY_BUILD ON)  # Most of its time goes into headers.
target_include_directories(service PRIVATE ..)
target_compile_options(service PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>" ${FLAGS})
target_link_options(service PRIVATE -Wl,--build-id=none ${FLAGS})
if(NOT FLAGS)
  target_link_options(service PRIVATE -s)
endif()
target_link_libraries(service PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(LANGUAGE STREQUAL "CUDA")
  enable_language(CUDA)
  target_sources(service PRIVATE ../runner/cuda_executor.cu)
  set_target_properties(service PROPERTIES CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON)
  target_compile_definitions(service PRIVATE GAPSBENCH_WITH_CUDA)
endif()
