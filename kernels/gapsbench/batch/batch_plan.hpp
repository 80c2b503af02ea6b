// Works out on the host what one call is to do: it checks the shapes of the columns, and cuts the
// batch into pieces whose records have a bounded size.
#pragma once

#include "gapsbench/batch/record_jobs.hpp"

namespace gapsbench::batch {

// Consecutive items whose records are in memory at the same time.
struct Piece {
  std::size_t first, count, input_bytes, output_bytes;
};

// A plan reads only words and offsets, which must lie in host memory, and none of the other bytes.
class BatchPlan {
 public:
  PlacedColumns inputs, outputs;
  std::size_t count = 0;  // The kernel's items.

  BatchPlan(const Operation& operation, const Schema& schema, std::span<const Column> columns)
      : inputs{schema.inputs, {}},
        outputs{schema.outputs, {}},
        count(count_items(schema.inputs, columns)),
        operation_(operation),
        schema_(schema),
        head_(schema.inputs.bytes, false) {
    for (int i = 0; i < inputs.fields.count; ++i) {
      const Field& field = inputs.fields.list[i];
      const Rows& rows = inputs.rows[i] = input_rows(field, columns[i]);
      if (rows.offsets != nullptr || (field.kind == Kind::word && rows.stride != 0))
        uniform_ = false;
    }
    if (schema.has_blocks()) {
      const Field& field = inputs.fields.list[0];
      if (count != 1) refuse(field, "must be one byte string, and not a row for each item");
      inputs.rows[0] = block_rows(field, inputs.rows[0].data, inputs.rows[0].length(0));
      count = whole_steps(inputs.rows[0].bytes);
    }
  }

  void set_outputs(std::span<const OutputColumn> columns) {
    for (int i = 0; i < outputs.fields.count; ++i) {
      const Field& field = outputs.fields.list[i];
      if (schema_.has_blocks()) {
        check_output_size(field, columns[i], inputs.rows[0].bytes);
        outputs.rows[i] = block_rows(field, static_cast<u8*>(columns[i].data), columns[i].bytes);
      } else {
        outputs.rows[i] = output_rows(field, columns[i], count);
        if (field.kind == Kind::string) check_room(field, outputs.rows[i]);
      }
    }
  }

  // The most bytes that an item's output string can have.
  std::size_t string_room(std::size_t item) const {
    if (!schema_.is_scheme) return 0;
    inputs.write_words(reinterpret_cast<u8*>(head_.data()), item);
    return operation_.variable_output_bytes(head_.data());
  }

  // The longest piece from item `first` on that is within the limits. For a scheme, `offsets`
  // becomes the offsets of its records.
  Piece piece_from(std::size_t first, std::size_t most_items,
                   std::vector<RecordOffsets>& offsets) const {
    const std::size_t most = std::min(most_items, count - first);
    if (!schema_.is_scheme) {
      return {first, most, most * operation_.sizes.input, most * operation_.sizes.output};
    }
    offsets.resize(most + 1);
    RecordOffsets end = offsets[0] = {};
    RecordOffsets size{};
    std::size_t taken = 0;
    while (taken < most && end.input + end.output < piece_bytes / record_step) {
      if (taken == 0 || !uniform_) {
        inputs.write_words(reinterpret_cast<u8*>(head_.data()), first + taken);
        size = operation_.record_sizes(head_.data());
      }
      end = offsets[++taken] = {end.input + size.input, end.output + size.output};
    }
    return {first, taken, end.input * record_step, end.output * record_step};
  }

 private:
  static constexpr std::size_t piece_bytes = std::size_t{256} << 20;

  void check_room(const Field& field, const Rows& rows) const {
    const std::size_t distinct = uniform_ && rows.offsets == nullptr ? 1 : count;
    for (std::size_t item = 0; item < std::min(distinct, count); ++item) {
      const std::size_t needed = string_room(item);
      if (needed <= rows.length(item)) continue;
      refuse(field, "has room for " + std::to_string(rows.length(item)) + " bytes of item " +
                        std::to_string(item) + ", which needs " + std::to_string(needed));
    }
  }

  const Operation& operation_;
  const Schema& schema_;
  HostBuffer head_;      // An input record that has only its words and lengths.
  bool uniform_ = true;  // Whether all items have records of the same sizes.
};

}  // namespace gapsbench::batch
