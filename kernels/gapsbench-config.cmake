# find_package(gapsbench) reads this file, which imports the target gapsbench::kernels.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/gapsbench-targets.cmake")
