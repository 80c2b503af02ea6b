# Looks for an installed library as a find module would: in ${ROOT} alone if that is given, else in
# CMAKE_PREFIX_PATH and the system's folders. Writes its file and its headers' folder to found.txt.
cmake_minimum_required(VERSION 3.25)
project(gapsbench_find NONE)

# These are set by hand, since detecting a compiler would make the search take ten times as long.
set(CMAKE_SIZEOF_VOID_P 8)
set(CMAKE_FIND_LIBRARY_SUFFIXES .so .a)

if(ROOT)
  set(where PATHS "${ROOT}" NO_DEFAULT_PATH)
endif()
find_library(file NAMES ${NAMES} ${where} PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(file AND HEADER)
  find_path(headers "${HEADER}" ${where} PATH_SUFFIXES include/${PACKAGE} include ${PACKAGE})
endif()
file(WRITE ${CMAKE_BINARY_DIR}/found.txt "${file}\n${headers}\n")
