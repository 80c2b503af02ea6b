// The class that holds a batch's input and output records in host memory.
#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>
#include <stdexcept>
#include <vector>

#include "gapsbench/executors/wiping.hpp"
#include "gapsbench/launch/interface.hpp"

namespace gapsbench {

// Outputs are filled with this byte before a run, so that an unwritten one cannot pass as a result.
inline constexpr std::byte poison{0xff};

// Records that lie in the memory of the device that computes. `offsets` is as in Launch.
struct DeviceRecords {
  std::byte* inputs;
  std::byte* outputs;
  const RecordOffsets* offsets;
  std::size_t count;

  // Where an item's records start, in bytes. The first of the `offsets` must be zero.
  constexpr std::size_t input_offset(std::size_t item, const Sizes& sizes) const {
    return offsets == nullptr ? item * sizes.input : offsets[item].input * record_step;
  }
  constexpr std::size_t output_offset(std::size_t item, const Sizes& sizes) const {
    return offsets == nullptr ? item * sizes.output : offsets[item].output * record_step;
  }
};

// If the operation `wipes`, the records are zeroed whenever the batch lets go of them.
class Batch {
 public:
  Batch(const Operation& operation, std::pmr::memory_resource* memory)
      : inputs(memory), outputs(memory), offsets(memory), operation_(&operation) {}

  Batch(const Operation& operation, std::span<const std::byte> records, int chain_links,
        std::pmr::memory_resource* memory)
      : Batch(operation, memory) {
    links = chain_links;
    append(records);
  }

  Batch(Batch&&) = default;
  ~Batch() { reset(*operation_); }

  // Empties the batch for another use, and keeps its memory.
  void reset(const Operation& operation) {
    if (operation_->wipes) {
      wipe(inputs.data(), inputs.size());
      wipe(outputs.data(), outputs.size());
    }
    operation_ = &operation;
    inputs.clear();
    outputs.clear();
    offsets.clear();
    count = 0;
  }

  // Adds whole input records, and poisoned room for their outputs.
  void append(std::span<const std::byte> records) {
    make_room(inputs, inputs.size() + records.size());
    inputs.insert(inputs.end(), records.begin(), records.end());
    if (operation_->record_sizes != nullptr) find_offsets();
    count = offsets.empty() ? inputs.size() / operation_->sizes.input : offsets.size() - 1;
    if (count == 0 || input_offset(count) != inputs.size()) throw malformed();
    make_room(outputs, output_offset(count));
    outputs.resize(output_offset(count), poison);
  }

  std::size_t input_offset(std::size_t item) const {
    return offsets.empty() ? item * operation_->sizes.input : offsets[item].input * record_step;
  }

  std::size_t output_offset(std::size_t item) const {
    return offsets.empty() ? item * operation_->sizes.output : offsets[item].output * record_step;
  }

  std::pmr::vector<std::byte> inputs, outputs;
  // Where each item's records start, and where the last item's end. Empty if the records have fixed
  // sizes. They are found before any timing, since a real request would bring them along.
  std::pmr::vector<RecordOffsets> offsets;
  std::size_t count = 0;
  int links = 1;  // The length of each item's chain.

 private:
  static std::invalid_argument malformed() {
    return std::invalid_argument("the batch is not a whole number of records");
  }

  // A vector that grew by itself would leave a copy of its secrets in the memory that it frees.
  void make_room(std::pmr::vector<std::byte>& records, std::size_t bytes) const {
    if (!operation_->wipes || bytes <= records.capacity()) return;
    std::pmr::vector<std::byte> larger(records.get_allocator());
    larger.reserve(std::max(bytes, 2 * records.size()));
    larger.assign(records.begin(), records.end());
    wipe(records.data(), records.size());
    records.swap(larger);
  }

  // Extends `offsets` to the records that were just appended. The new offsets are gathered in an
  // ordinary vector first, since pinned memory is slow to grow.
  void find_offsets() {
    std::vector<RecordOffsets> found(offsets.empty() ? 1 : 0);
    RecordOffsets start = offsets.empty() ? RecordOffsets{} : offsets.back();
    while (start.input * record_step + operation_->sizes.input <= inputs.size()) {
      const RecordOffsets size = operation_->record_sizes(&inputs[start.input * record_step]);
      found.push_back({start.input + size.input, start.output + size.output});
      if (found.back().input < start.input || found.back().output < start.output) {
        throw std::bad_alloc();  // The batch is past the 64 GiB that RecordOffsets can count.
      }
      start = found.back();
    }
    offsets.insert(offsets.end(), found.begin(), found.end());
  }

  const Operation* operation_;
};

}  // namespace gapsbench
