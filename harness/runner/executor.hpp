// What the runner asks of a unit: a shared library that holds one family of operations, built
// with one set of switches for one back end.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

namespace gapsbench {

struct Shape {
  std::size_t input_bytes = 0;  // Per item, as is output_bytes.
  std::size_t output_bytes = 0;
  std::size_t table_bytes = 0;
  double table_seconds = 0;
};

// Outputs are filled with this before a run, so that an unwritten one cannot pass for a result.
inline constexpr std::byte poison{0xff};

// One operation, ready to run. Lack of memory is a std::bad_alloc; other failures throw as well.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual Shape shape() const = 0;

  // Makes these inputs the resident batch and poisons its outputs.
  virtual void upload(std::span<const std::byte> inputs) = 0;
  // Runs the resident batch; returns the seconds that the kernel took.
  virtual double run(int links) = 0;
  virtual void download(std::span<std::byte> outputs) = 0;

  // From host bytes to host bytes, with buffers allocated for this one batch.
  virtual void serve(std::span<const std::byte> inputs, std::span<std::byte> outputs,
                     int links) = 0;

  // The most device memory seen in use, by anyone, with the latest batch on it.
  virtual std::size_t device_bytes() const { return 0; }
};

// `base` is what a fixed-base operation builds its table from; it is empty for the others.
using Factory = std::function<std::unique_ptr<Executor>(std::span<const std::byte> base)>;
using Registry = std::map<std::string, Factory>;

}  // namespace gapsbench

// The one symbol that a unit exports.
extern "C" __attribute__((visibility("default"))) void gapsbench_register(
    gapsbench::Registry& registry);
