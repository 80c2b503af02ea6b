# The program that test_valgrind.py runs under valgrind.
cmake_minimum_required(VERSION 3.25)
project(marked_secrets CXX)

add_executable(marked_secrets marked_secrets.cpp)
set_target_properties(marked_secrets PROPERTIES
  CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON ENABLE_EXPORTS ON)
target_include_directories(marked_secrets PRIVATE ../../kernels)
target_link_libraries(marked_secrets PRIVATE ${CMAKE_DL_LIBS})
