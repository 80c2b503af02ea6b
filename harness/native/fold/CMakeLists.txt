# The library behind gapsbench/checks/folding.py. It includes nothing of kernels/.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_fold CXX)

add_library(fold MODULE fold.cpp)
set_target_properties(fold PROPERTIES PREFIX "" CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
# g++'s vectorizer moves limbs through SSE registers, and loses by it.
target_compile_options(fold PRIVATE -fno-tree-vectorize -Wall -Wextra)
