# Tests of the parts of the kernels, the runner and the server, on the host. test_properties.py
# builds this, with the sanitizers.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_tests CXX)

include(../../harness/native/cmake/dependencies.cmake)
gapsbench_require_gtest()

add_executable(properties ${TESTS})
set_target_properties(properties PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
target_include_directories(properties PRIVATE ../../kernels ../../harness/native)
target_include_directories(properties PRIVATE ../mocks/cuda)
target_compile_options(properties PRIVATE ${FLAGS} -Wall -Wextra)
target_precompile_headers(properties PRIVATE support.hpp)
list(FILTER TESTS INCLUDE REGEX "/service/[^/]*$")  # The server's names clash with the kernels'.
set_source_files_properties(${TESTS} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(properties PRIVATE GTest::gtest_main)
