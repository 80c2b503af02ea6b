// Simulates a full disk, through LD_PRELOAD. Once the file MOCK_FULL exists, a write to any file
// below the folder MOCK_DISK is cut short, and fails.

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string>

namespace {

bool is_full(int file) {
  const char* mark = std::getenv("MOCK_FULL");
  const char* disk = std::getenv("MOCK_DISK");
  if (mark == nullptr || disk == nullptr || access(mark, F_OK) != 0) return false;
  std::array<char, 4096> path{};
  const std::string symlink = "/proc/self/fd/" + std::to_string(file);
  return readlink(symlink.c_str(), path.data(), path.size() - 1) > 0 &&
         std::string(path.data()).starts_with(disk);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" ssize_t write(int file, const void* data, size_t size) {
  if (!is_full(file)) return syscall(SYS_write, file, data, size);
  syscall(SYS_write, file, data, size / 2);
  errno = ENOSPC;
  return -1;
}
