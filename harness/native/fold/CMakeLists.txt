# Builds the library that gapsbench/checks/folding.py calls. It includes nothing of kernels/.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_fold CXX)

add_library(fold MODULE fold.cpp)
set_target_properties(fold PROPERTIES PREFIX "" CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
# g++'s vectorizer moves limbs through SSE registers, which makes this code slower.
target_compile_options(fold PRIVATE -fno-tree-vectorize -Wall -Wextra)
