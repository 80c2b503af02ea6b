// The class that lays some items out for a user's whole kernel, with a guard on both sides of each
// buffer, and finds out whether the kernel has kept to its buffers and written all its outputs.
#pragma once

#include <array>

#include "gapsbench/executors/batch.hpp"
#include "runner/places.hpp"
#include "runner/whole_kernel.hpp"

namespace gapsbench {

class GuardedRecords {
 public:
  // Takes the batch's items from `first` on, for as long as their records have the same sizes. It
  // queues the writing of the guards and of the outputs' poison.
  GuardedRecords(Place& place, Batch& batch, std::size_t first)
      : place_(&place),
        batch_(&batch),
        first_(first),
        input_bytes_(batch.input_offset(first + 1) - batch.input_offset(first)),
        output_bytes_(batch.output_offset(first + 1) - batch.output_offset(first)),
        // A block of threads that overshoots the batch must stay within the guard.
        guard_bytes_(aligned(std::min(1024 * output_bytes_, std::size_t{1} << 20))) {
    while (first + count_ < batch.count && has_same_sizes(first + count_)) ++count_;
    const std::size_t inputs = count_ * input_bytes_;
    const std::size_t total = aligned(inputs) + 2 * aligned(all_output_bytes()) +
                              aligned(count_ * nonce_bytes) + 4 * guard_bytes_ + alignment;
    std::byte* next = place.buffer(total);
    next += -reinterpret_cast<std::uintptr_t>(next) % alignment;
    const auto take = [&](std::size_t bytes) { return std::exchange(next, next + aligned(bytes)); };
    guards_[0] = take(guard_bytes_);
    inputs_ = take(inputs + guard_bytes_);
    guards_[1] = inputs_ + inputs;
    guards_[2] = take(guard_bytes_);
    outputs_ = take(all_output_bytes() + guard_bytes_);
    guards_[3] = outputs_ + all_output_bytes();
    snapshot_ = take(all_output_bytes());
    nonces_ = take(count_ * nonce_bytes);
    for (std::byte* guard : guards_) place.fill(guard, guard_value, guard_bytes_);
    place.fill(outputs_, poison, all_output_bytes());
  }

  std::size_t count() const { return count_; }

  // Fills in the members that describe the records.
  gapsbench_batch described(gapsbench_batch batch) const {
    batch.inputs = inputs_;
    batch.outputs = outputs_;
    batch.count = count_;
    batch.input_bytes = input_bytes_;
    batch.output_bytes = output_bytes_;
    batch.links = batch_->links;
    return batch;
  }

  // These four only queue their copies. A snapshot is a copy of the outputs within their place.
  void upload() const {
    place_->copy(inputs_, &batch_->inputs[batch_->input_offset(first_)], count_ * input_bytes_);
  }
  const std::uint8_t* upload_nonces(const std::byte* of_whole_batch) const {
    place_->copy(nonces_, of_whole_batch + first_ * nonce_bytes, count_ * nonce_bytes);
    return reinterpret_cast<const std::uint8_t*>(nonces_);
  }
  void take_snapshot() const { place_->copy(snapshot_, outputs_, all_output_bytes()); }
  void download(bool from_snapshot = false) const {
    place_->copy(downloaded(), from_snapshot ? snapshot_ : outputs_, all_output_bytes());
  }

  void require_intact_guards() const {
    constexpr std::array where{"before its inputs", "past its inputs", "before its outputs",
                               "past its outputs"};
    std::vector<std::byte> found(guard_bytes_);
    for (int i = 3; i >= 0; --i) {
      place_->copy(found.data(), guards_.at(i), guard_bytes_);
      place_->finish();
      if (!is_all(found, guard_value)) {
        throw KernelFault("overrun", std::string("it wrote ") + where.at(i) + in_the_batch());
      }
    }
  }

  // An output so short that it could equal the poison is left to the checks of its value.
  void require_all_written() const {
    for (std::size_t i = 0; i < count_ && output_bytes_ >= 8; ++i) {
      if (is_all({downloaded() + i * output_bytes_, output_bytes_}, poison)) {
        const std::string item = std::to_string(first_ + i);
        throw KernelFault("skipped items", "it wrote no output for item " + item + in_the_batch());
      }
    }
  }

 private:
  static constexpr std::size_t alignment = 256;
  static constexpr std::byte guard_value{0xa5};

  static std::size_t aligned(std::size_t bytes) {
    return (bytes + alignment - 1) / alignment * alignment;
  }

  static bool is_all(std::span<const std::byte> bytes, std::byte value) {
    return bytes[0] == value && std::memcmp(bytes.data(), &bytes[1], bytes.size() - 1) == 0;
  }

  bool has_same_sizes(std::size_t item) const {
    return batch_->input_offset(item + 1) - batch_->input_offset(item) == input_bytes_ &&
           batch_->output_offset(item + 1) - batch_->output_offset(item) == output_bytes_;
  }

  std::size_t all_output_bytes() const { return count_ * output_bytes_; }
  std::byte* downloaded() const { return &batch_->outputs[batch_->output_offset(first_)]; }
  std::string in_the_batch() const { return ", in a batch of " + std::to_string(batch_->count); }

  Place* place_;
  Batch* batch_;
  std::size_t first_, count_ = 1, input_bytes_, output_bytes_, guard_bytes_;
  std::byte *inputs_, *outputs_, *snapshot_, *nonces_;
  std::array<std::byte*, 4> guards_{};
};

}  // namespace gapsbench
