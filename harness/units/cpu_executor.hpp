// Runs an operation's items one after another on one core.
#pragma once

#include <algorithm>
#include <vector>

#include "runner/executor.hpp"
#include "runner/stopwatch.hpp"
#include "units/operation.hpp"

namespace gapsbench {

template <class Op>
class CpuExecutor final : public Executor {
  using Table = typename Op::Context::Table;
  using Scratch = typename Op::Context::Scratch;

 public:
  explicit CpuExecutor([[maybe_unused]] std::span<const std::byte> base_bytes) {
    if constexpr (has_table<Op>) {
      const auto base = read_base<Op>(base_bytes);
      shape_.table_bytes = sizeof(Table);
      shape_.table_seconds = wall_seconds([&] {
        table_ = std::make_unique<Table>();
        for (int job = 0; job < Table::jobs; ++job) Op::fill(*table_, base, job);
      });
    }
  }

  Shape shape() const override { return shape_; }

  void upload(std::span<const std::byte> inputs) override {
    inputs_.assign(inputs.begin(), inputs.end());
    outputs_.assign(inputs.size() / shape_.input_bytes * shape_.output_bytes, poison);
  }

  double run(int links) override {
    return wall_seconds([&] { serve(inputs_, outputs_, links); });
  }

  void download(std::span<std::byte> outputs) override {
    std::ranges::copy(outputs_, outputs.begin());
  }

  GB_CALL void serve(std::span<const std::byte> inputs, std::span<std::byte> outputs,
                     int links) override {
    const typename Op::Context context{table_.get(), scratch_.get(), links};
    typename Op::Input input;
    for (std::size_t i = 0; i < inputs.size() / sizeof input; ++i) {
      std::memcpy(&input, &inputs[i * sizeof input], sizeof input);
      const typename Op::Output output = Op::run(input, context);
      std::memcpy(&outputs[i * sizeof output], &output, sizeof output);
    }
  }

 private:
  Shape shape_{sizeof(typename Op::Input), sizeof(typename Op::Output)};
  std::unique_ptr<Table> table_;
  std::unique_ptr<Scratch> scratch_ = std::make_unique<Scratch>();
  std::vector<std::byte> inputs_, outputs_;
};

}  // namespace gapsbench
