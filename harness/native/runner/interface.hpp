// What the runner sees of a unit: a shared library that holds one family of operations, built with
// one set of switches for one back end. Plain data, so that a unit is quick to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace gapsbench {

// Records of varying size start at multiples of this many bytes, and RecordOffsets counts in them.
inline constexpr std::size_t record_step = 16;

// Where an item's input and output records start.
struct RecordOffsets {
  std::uint32_t input, output;
};

// Of an operation that can work ahead: all its steps, those that need no request, or the others.
enum class Part : std::uint8_t { whole, ahead, rest };

// One kernel's work. Pointers are to the memory of whoever computes.
struct Launch {
  const std::byte* inputs;
  std::byte* outputs;
  const RecordOffsets*
      offsets;    // count + 1, from any origin. Null if all records have the fixed size.
  void* states;   // One per item.
  void* scratch;  // One per thread.
  const void* base;
  const void* table;
  void* cache;
  std::uint32_t count;
  std::uint32_t first_item;  // In the whole batch.
  int links;                 // Of a chain; see variants/operations.yaml.
  std::uint32_t nonce_key[8];
  std::uint64_t nonce_batch;
  std::uint64_t cache_forgotten, cache_now;
  void* work;       // So much for each item, laid out as a kernel likes.
  void* host_work;  // The same in pinned memory.
  Part part;
  const void* host_base;
};

// Bytes, each zero if there is no such thing. An input or output may go on with text.
struct Sizes {
  std::size_t input, output, base, table, cache, state, scratch, work, host_work;
};

// One of an operation's kernels. A stream is a cudaStream_t; a CPU ignores it and the blocks.
struct Kernel {
  void (*launch)(const Launch& launch, unsigned blocks, void* stream);
  int (*blocks_per_multiprocessor)();
};

// How a batch is divided, end to end. The switch `chunks` describes the last three.
enum class Chunking : std::uint8_t { none, waves, shares, balanced };

struct GpuOptions {
  unsigned block = 0;             // Zero in a unit for the CPU.
  unsigned threads_per_item = 1;  // It divides a warp.
  bool resident_grid = false, pooled = false, pinned = false;
  Chunking chunking = Chunking::none;
  unsigned streams = 1;
  bool persisting = false;   // A part of the L2 cache is to be set aside.
  bool copies_only = false;  // No kernel runs: see copy_executor.cuh.

  unsigned items_per_block() const { return block / threads_per_item; }
};

struct Operation {
  static constexpr int max_kernels = 8;

  const char* name;
  Sizes sizes;
  // An item's whole record sizes, in steps. Null if they are fixed.
  RecordOffsets (*record_sizes)(const std::byte* input);
  // Returns once the work is done, or on a GPU launched on the default stream.
  void (*fill_table)(void* table, const void* base);
  // On a CPU, called once by each thread that will run a kernel. May be null.
  void (*enter_thread)();
  Kernel kernels[max_kernels];
  int kernel_count;
  bool forked;       // The last kernel but one needs none of those before it.
  bool works_ahead;  // Its first steps need nothing of a request.
  bool prepares;     // Before each timed run, its steps ahead are done for the batch.
  GpuOptions gpu;
};

inline Operation with_prepared_nonces(Operation operation) {
  operation.prepares = true;
  return operation;
}

inline Operation as_copies(Operation operation) {
  operation.gpu.copies_only = true;
  return operation;
}

}  // namespace gapsbench

// Every unit exports this.
extern "C" __attribute__((visibility("default"))) void gapsbench_operations(
    std::span<const gapsbench::Operation>& operations);

// A unit may also describe itself, in the lines of baselines/common/registry.hpp.
extern "C" __attribute__((visibility("default"))) const char* gapsbench_about();
