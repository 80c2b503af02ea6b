// Interrupts a runner, through LD_PRELOAD. The runner stops halfway through its first long reply,
// and runs the shell command MOCK_COMMAND, with JOB set to the id of the runner's parent process.

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>

// The C++ library writes its own buffer and a long reply together, with one call of writev.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved.
extern "C" ssize_t writev(int file, const iovec* parts, int count) {
  constexpr std::size_t half = 4000;
  static bool interrupted = false;
  const bool is_runner = std::string(program_invocation_short_name) == "runner";
  if (interrupted || !is_runner || count != 2 || parts[1].iov_len < 2 * half) {
    return syscall(SYS_writev, file, parts, count);
  }
  interrupted = true;
  const iovec first_half[] = {parts[0], {parts[1].iov_base, half}};
  const ssize_t written = syscall(SYS_writev, file, first_half, count);
  setenv("JOB", std::to_string(getppid()).c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): the test gives the command.
  return std::system("eval \"$MOCK_COMMAND\"") == -1 ? -1 : written;
}
