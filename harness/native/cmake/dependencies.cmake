# Finds Google Benchmark and GoogleTest on the system, or else downloads a pinned version.

# Finds or downloads one package. This is a macro, so that the package's targets reach the
# caller's scope. `packages` tells the user what to install if the download fails. A further
# argument is the oldest version that will do.
macro(gapsbench_require name title url sha256 packages)
  find_package(${name} ${ARGN} CONFIG QUIET)
  if(NOT ${name}_FOUND)
    set(archive "${CMAKE_BINARY_DIR}/${name}.tar.gz")
    file(DOWNLOAD "${url}" "${archive}" STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
    list(GET status 0 code)
    list(GET status 1 reason)
    if(code EQUAL 0)
      file(SHA256 "${archive}" actual)
      if(NOT actual STREQUAL "${sha256}")
        set(code 1)
        set(reason "wrong checksum")
      endif()
    endif()
    if(NOT code EQUAL 0)
      message(FATAL_ERROR "${title} is not installed, and its download failed (${reason}). "
                          "Install ${packages}.")
    endif()
    include(FetchContent)
    FetchContent_Declare(${name} URL "${archive}")
    FetchContent_MakeAvailable(${name})
  endif()
endmacro()

macro(gapsbench_require_benchmark)
  set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
  set(BENCHMARK_ENABLE_WERROR OFF CACHE BOOL "")
  gapsbench_require(benchmark "Google Benchmark"
    https://github.com/google/benchmark/archive/refs/tags/v1.9.1.tar.gz
    32131c08ee31eeff2c8968d7e874f3cb648034377dfc32a4c377fa8796d84981
    "libbenchmark-dev (Debian, Ubuntu), google-benchmark-devel (Fedora) or benchmark (conda-forge)"
    1.6.1)
endmacro()

macro(gapsbench_require_gtest)
  set(BUILD_GMOCK OFF CACHE BOOL "")
  gapsbench_require(GTest "GoogleTest"
    https://github.com/google/googletest/archive/refs/tags/v1.15.2.tar.gz
    7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926
    "libgtest-dev (Debian, Ubuntu), gtest-devel (Fedora) or gtest (conda-forge)")
endmacro()
