// A mock of the CUDA driver, libcuda. It answers the calls of gapsbench/host/ from the environment
// variables MOCK_STATUS, MOCK_DRIVER and MOCK_SM.

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : otherwise;
}

template <class T>
int answer(T* result, T value) {
  *result = value;
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" {
int cuInit(unsigned /*flags*/) { return setting("MOCK_STATUS", 0); }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDriverGetVersion(int* version) { return answer(version, setting("MOCK_DRIVER", 99000)); }
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*card*/) { return answer(bytes, 1UL << 30); }

int cuDeviceGetUuid(char* uuid, int /*card*/) {
  std::memset(uuid, 1, 16);
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*card*/) {
  return static_cast<int>(std::snprintf(name, size, "Mock %d", setting("MOCK_SM", 90)) < 0);
}

int cuDeviceComputeCapability(int* major, int* minor, int /*card*/) {
  return answer(major, setting("MOCK_SM", 90) / 10) + answer(minor, setting("MOCK_SM", 90) % 10);
}

int cuDeviceGetAttribute(int* value, int key, int /*card*/) {
  constexpr int major = 75;
  constexpr int minor = 76;
  const int architecture = setting("MOCK_SM", 90);
  if (key == major) return answer(value, architecture / 10);
  return answer(value, key == minor ? architecture % 10 : 1000);
}
}
// NOLINTEND(readability-identifier-naming)
