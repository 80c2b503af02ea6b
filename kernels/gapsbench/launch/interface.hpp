// Declares what an executor sees of a compiled operation: the sizes of its buffers, and the
// functions that launch its kernels. The interface is plain data, so it is quick to compile, and
// can cross the border of a shared library.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gapsbench {

// A record of varying size starts at a multiple of this many bytes.
inline constexpr std::size_t record_step = 16;

// Where an item's input record and output record start, in multiples of record_step.
struct RecordOffsets {
  std::uint32_t input, output;
};

// Which of its steps an operation runs: all of them, only those that can be done ahead of any
// request, or only the rest. The last two need an operation that `works_ahead`.
enum class Part : std::uint8_t { whole, ahead, rest };

// The arguments of one launch of a kernel. Unless a pointer's name begins with `host`, it points
// into the memory of the device that computes.
struct Launch {
  const std::byte* inputs;
  std::byte* outputs;
  // The offsets of count + 1 records, of which only the differences matter. Null if all records
  // have the fixed size.
  const RecordOffsets* offsets;
  void* states;       // One state for each item, which passes from one step to the next.
  void* scratch;      // Scratch space for each thread.
  const void* base;   // The values that all items share, such as a master key.
  const void* table;  // What fill_table has computed from the base.
  void* cache;        // The identity cache. Its first 8 bytes count the hits.
  std::uint32_t count;
  std::uint32_t first_item;  // The index of this launch's first item in the whole batch.
  int links;                 // The length of a chain: see variants/operations.yaml.
  std::uint32_t nonce_key[8];
  std::uint64_t nonce_batch;  // With the key and an item's index, this decides the item's nonces.
  // cache_now numbers the batches. A cache entry from a batch up to cache_forgotten is no hit.
  std::uint64_t cache_forgotten, cache_now;
  void* work;       // Sizes::work bytes for each item, laid out as the kernels like.
  void* host_work;  // Sizes::host_work bytes for each item, in pinned host memory.
  Part part;
  const void* host_base;  // The host's copy of `base`.
};

// The bytes of each buffer that Launch describes, or zero where an operation has no such buffer.
// `input` and `output` are the fixed part of one record, which byte strings may follow.
struct Sizes {
  std::size_t input, output, base, table, cache, state, scratch, work, host_work;
};

// One of an operation's kernels. `stream` is a cudaStream_t. A CPU ignores `blocks` and `stream`.
struct KernelLauncher {
  void (*launch)(const Launch& launch, unsigned blocks, void* stream);
  int (*blocks_per_multiprocessor)();
};

// How an end-to-end run divides a batch. The switch `chunks` describes the last three values.
enum class Chunking : std::uint8_t { none, waves, shares, balanced };

// How the GPU's executor launches an operation's kernels and moves their data.
struct GpuOptions {
  unsigned block = 0;             // The threads in a block. Zero in a unit for the CPU.
  unsigned threads_per_item = 1;  // A divisor of the warp's size.
  bool resident_grid = false;     // Launch no more blocks than the card can hold at once.
  bool pooled = false;            // Keep the device's buffers from one batch to the next.
  bool pinned = false;            // Keep the batch in pinned host memory.
  Chunking chunking = Chunking::none;
  unsigned streams = 1;
  bool persisting = false;   // Set a part of the L2 cache aside for persisting accesses.
  bool copies_only = false;  // Run no kernel: see copy_executor.hpp.

  unsigned items_per_block() const { return block / threads_per_item; }
};

// One operation of a unit, with the kernels that compute it, in the order of their launches.
struct Operation {
  static constexpr int max_kernels = 8;

  const char* name;
  Sizes sizes;
  // Returns the whole sizes of an item's two records, in multiples of record_step. Null if the
  // sizes are fixed.
  RecordOffsets (*record_sizes)(const std::byte* input);
  // Returns the most bytes of an item's variable output. Null if the sizes are fixed.
  std::uint32_t (*variable_output_bytes)(const std::byte* input);
  // Computes the table from the base. On a GPU, it only launches that work on the default stream.
  void (*fill_table)(void* table, const void* base);
  // On a CPU, called once by each thread that will run a kernel. May be null.
  void (*enter_thread)();
  KernelLauncher kernels[max_kernels];
  int kernel_count;
  unsigned items_together = 1;  // A CPU's thread is fastest on a multiple of so many items.
  bool forked;       // The last kernel but one needs no earlier one, and runs beside them.
  bool works_ahead;  // The first steps need nothing of a request: see Part.
  bool prepares;     // With works_ahead: those steps run before each timed run, outside its time.
  bool wipes;        // Buffers that held secrets are to be overwritten after use.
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
