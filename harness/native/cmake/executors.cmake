# Lets a program include the executors: the CPU's, and the GPU's too if LANGUAGE is CUDA.

# This is a macro because CMake cannot enable a language inside a function.
macro(gapsbench_add_executors program)
  find_package(Threads REQUIRED)
  target_include_directories(${program} PRIVATE .. ../../../kernels)
  target_link_libraries(${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # Most of the compiler's time goes into the standard headers, which a unity build reads once.
  set_target_properties(${program} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON UNITY_BUILD ON)

  if(LANGUAGE STREQUAL "CUDA")
    enable_language(CUDA)
    target_sources(${program} PRIVATE ../runner/own_kernels.cu)
    set_source_files_properties(../runner/own_kernels.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_target_properties(${program} PROPERTIES CUDA_STANDARD 17 CUDA_STANDARD_REQUIRED ON)
    target_include_directories(${program} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_compile_definitions(${program} PRIVATE GAPSBENCH_WITH_CUDA)
  endif()
endmacro()
