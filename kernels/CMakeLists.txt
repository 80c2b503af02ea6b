# Defines the header-only target gapsbench::kernels, for add_subdirectory, and installs it for
# find_package(gapsbench). docs/guides/library.md shows how to use it.
cmake_minimum_required(VERSION 3.25)
project(gapsbench VERSION 0.2.0 LANGUAGES CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(Threads REQUIRED)

add_library(gapsbench_kernels INTERFACE)
add_library(gapsbench::kernels ALIAS gapsbench_kernels)
set_target_properties(gapsbench_kernels PROPERTIES EXPORT_NAME kernels)
target_include_directories(gapsbench_kernels INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(gapsbench_kernels INTERFACE cxx_std_20 cuda_std_20)
target_compile_options(gapsbench_kernels INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>")
target_link_libraries(gapsbench_kernels INTERFACE Threads::Threads)

set(package "${CMAKE_INSTALL_DATADIR}/cmake/gapsbench")
write_basic_package_version_file(gapsbench-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY gapsbench TYPE INCLUDE)
install(TARGETS gapsbench_kernels EXPORT gapsbench-targets)
install(EXPORT gapsbench-targets NAMESPACE gapsbench:: DESTINATION "${package}")
install(FILES gapsbench-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/gapsbench-config-version.cmake"
  DESTINATION "${package}")
