# Builds the server, the echo server and the load generator as one program. FLAGS holds further
# compiler flags, such as those of a sanitizer or of a draft.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_service CXX)

include(../cmake/executors.cmake)

add_executable(service main.cpp server.cpp echo_server.cpp load_generator.cpp)
gapsbench_add_executors(service)
target_compile_options(service PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>" ${FLAGS})
target_link_options(service PRIVATE -Wl,--build-id=none ${FLAGS})
# Symbols would hold temporary names, but a sanitizer's report needs them. A sanitizer also needs
# its own operator delete.
if(NOT FLAGS MATCHES "-fsanitize")
  target_sources(service PRIVATE wiping.cpp)
  target_link_options(service PRIVATE -s)
endif()
