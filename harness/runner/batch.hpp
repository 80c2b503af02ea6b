// An open operation with its inputs and outputs in host memory.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"

namespace gapsbench {

class Batch {
 public:
  explicit Batch(std::unique_ptr<Executor> executor) : executor_(std::move(executor)) {}

  const Executor& executor() const { return *executor_; }
  std::vector<std::byte>& inputs() { return inputs_; }

  // Later runs take the first `count` inputs.
  void select(std::size_t count, int links, bool end_to_end) {
    const Shape shape = executor_->shape();
    if (count == 0 || count > inputs_.size() / shape.input_bytes) {
      throw std::invalid_argument("the batch is empty, or larger than its inputs");
    }
    count_ = count;
    links_ = links;
    end_to_end_ = end_to_end;
    outputs_.assign(count * shape.output_bytes, poison);
    if (!end_to_end) executor_->upload(selected());
  }

  double run() {
    if (!end_to_end_) return executor_->run(links_);
    return wall_seconds([&] { executor_->serve(selected(), outputs_, links_); });
  }

  std::span<const std::byte> outputs() {
    if (!end_to_end_) executor_->download(outputs_);
    return outputs_;
  }

 private:
  std::span<const std::byte> selected() const {
    return std::span(inputs_).first(count_ * executor_->shape().input_bytes);
  }

  std::unique_ptr<Executor> executor_;
  std::vector<std::byte> inputs_, outputs_;
  std::size_t count_ = 0;
  int links_ = 1;
  bool end_to_end_ = false;
};

}  // namespace gapsbench
