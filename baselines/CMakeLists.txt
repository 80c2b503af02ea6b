# One adapter, ${ADAPTER}.cpp, as a unit of the runner. LIBRARY_FILE is the library that it wraps,
# and LIBRARY_DIGEST the hash of that file.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_adapter CXX)

add_library(unit MODULE ${ADAPTER}.cpp)
set_target_properties(unit PROPERTIES
  PREFIX ""
  CXX_STANDARD 20
  CXX_STANDARD_REQUIRED ON
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(unit PRIVATE . ../harness/native ../kernels ${CMAKE_BINARY_DIR})
target_compile_options(unit PRIVATE -O2 -Wall -Wextra)
target_link_options(unit PRIVATE -s -Wl,--build-id=none)
target_link_libraries(unit PRIVATE ${CMAKE_DL_LIBS})

# With the library's digest in it, the unit changes whenever the library does.
file(WRITE ${CMAKE_BINARY_DIR}/library_digest.hpp
  "#pragma once\n"
  "inline constexpr char library_digest[] = \"${LIBRARY_DIGEST}\";\n")

if(LIBRARY_HEADERS)
  target_include_directories(unit SYSTEM PRIVATE "${LIBRARY_HEADERS}")
  # RELIC's headers include gmp.h, which may be installed under the same prefix.
  get_filename_component(above "${LIBRARY_HEADERS}" DIRECTORY)
  if(EXISTS "${above}/gmp.h")
    target_include_directories(unit SYSTEM PRIVATE "${above}")
  endif()
  target_link_libraries(unit PRIVATE "${LIBRARY_FILE}")
  # LD_LIBRARY_PATH must not swap in another copy.
  target_link_options(unit PRIVATE -Wl,--disable-new-dtags -Wl,--no-undefined)
  # A static RELIC leaves its arithmetic back end to the linker.
  get_filename_component(folder "${LIBRARY_FILE}" DIRECTORY)
  find_library(GMP gmp HINTS "${folder}")
  if(GMP)
    target_link_libraries(unit PRIVATE -Wl,--as-needed "${GMP}")
  endif()
else()
  # The adapter opens the file itself. A wheel's copy is a Python extension, which refers to the
  # interpreter. None of the functions that we call does, so placeholders satisfy the loader.
  execute_process(COMMAND ${CMAKE_NM} -D --undefined-only "${LIBRARY_FILE}"
    OUTPUT_VARIABLE wanted ERROR_QUIET)
  string(REGEX MATCHALL " _?Py[A-Za-z0-9_]+" wanted "${wanted}")
  set(placeholders "")
  foreach(name IN LISTS wanted)
    string(APPEND placeholders "[[gnu::visibility(\"default\")]] char${name}[512];\n")
  endforeach()
  file(WRITE ${CMAKE_BINARY_DIR}/placeholders.cpp "${placeholders}")
  target_sources(unit PRIVATE ${CMAKE_BINARY_DIR}/placeholders.cpp)
endif()
