// Runs an operation on a caller's columns: it checks them, gathers them into records, has an
// executor compute those, and scatters the results. kernel.hpp is its typed front.
#pragma once

#include <mutex>

#include "gapsbench/batch/batch_plan.hpp"

namespace gapsbench::batch {

// Columns are passed in the order of the schema's fields. Calls from several threads take turns.
template <Backend B>
class BatchKernel {
 public:
  BatchKernel(const Operation& operation, const Schema& schema, unsigned threads)
      : operation_(operation), schema_(schema), device_(operation_, threads) {
    const Sizes& sizes = operation.sizes;
    if (sizes.input != schema.inputs.bytes || sizes.output != schema.outputs.bytes ||
        sizes.base != schema.shared.bytes) {
      throw std::logic_error(std::string("the fields of ") + schema.name +
                             " do not fit its records");
    }
  }

  const Schema& schema() const { return schema_; }

  // Checks the shared values, of which derived ones have no column, and fills the tables for them.
  // Values that are those of the last call cost nothing. After a failure, no batch can run.
  void set_shared(std::span<const Column> columns) {
    const Call call(*this, nullptr);
    const bool was_ready = std::exchange(ready_, false);
    HostBuffer given = read_shared(columns);
    if (!was_ready || counter() != nullptr || !same_secrets(given, given_)) {
      base_ = {operation_.sizes.base, operation_.wipes};
      std::copy_n(given.data(), base_.size(), base_.data());
      for (int i = 0; i < schema_.shared.count; ++i) {
        check_shared(i, given.data()[base_.size() + i] != std::byte{0});
      }
      device_.set_base({base_.data(), base_.size()});
      given_ = std::move(given);
    }
    ready_ = true;
  }

  std::size_t count_items(std::span<const Column> inputs) const {
    return batch::count_items(schema_.inputs, inputs);
  }

  // The offsets that give each item just the room that its output string may need.
  std::vector<std::size_t> output_offsets(std::span<const Column> inputs) {
    const Call call(*this, nullptr);
    const BatchPlan plan = make_plan(inputs);
    std::vector<std::size_t> offsets(count_items(inputs) + 1);
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      offsets[i] = offsets[i - 1] + plan.string_room(i - 1);
    }
    return offsets;
  }

  // Returns when all outputs and statuses are written. There must be count_items() statuses.
  void run(std::span<const Column> inputs, std::span<const OutputColumn> outputs,
           std::span<ItemStatus> statuses, void* stream) {
    const Call call(*this, stream);
    if (!ready_) throw std::logic_error("the kernel has no valid shared values");
    if (statuses.size() != count_items(inputs)) throw std::logic_error("each item needs a status");
    for (int i = 0; i < schema_.outputs.count; ++i) {
      require_on_host(schema_.outputs.list[i], outputs[i].offsets.data(), "offsets");
    }
    BatchPlan plan = make_plan(inputs);
    plan.set_outputs(outputs);
    if (schema_.has_blocks()) statuses[0] = {};
    if (plan.count == 0) return;

    const HostBuffer common_record(operation_.sizes.input, operation_.wipes);
    const Checks checks = check_common_values(plan, inputs, common_record);
    for (std::size_t first = 0; first < plan.count;) {
      const Piece piece = plan.piece_from(first, Device<B>::items_per_piece, offsets_);
      ready_ = counter() == nullptr;  // A piece that fails may have used up its key stream.
      run_piece(plan, piece, checks, schema_.has_blocks() ? nullptr : &statuses[first]);
      if (const Field* field = counter()) advance_counter(*field, piece.count);
      ready_ = true;
      first += piece.count;
    }
  }

 private:
  // Holds the lock and the device for one call, and wipes what the call leaves on the stack.
  class Call {
   public:
    Call(BatchKernel& kernel, void* stream) : kernel_(kernel), lock_(kernel.mutex_) {
      kernel.device_.enter(stream);
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    ~Call() {
      kernel_.device_.leave();
      if (kernel_.operation_.wipes) wipe_stack();
    }

   private:
    BatchKernel& kernel_;
    std::scoped_lock<std::mutex> lock_;
  };

  // What the checks on the host have found, and which fields they have left to the device.
  struct Checks {
    ItemStatus common;
    bool per_item[Fields::most]{}, given[Fields::most]{};
  };

  static bool same_secrets(const HostBuffer& a, const HostBuffer& b) {
    std::byte difference{};
    for (std::size_t i = 0; i < a.size(); ++i) difference |= a.data()[i] ^ b.data()[i];
    return declassified(difference == std::byte{0});
  }

  const Field* counter() const {
    const auto* found = std::ranges::find(schema_.shared, Trait::counter, &Field::trait);
    return found == schema_.shared.end() ? nullptr : found;
  }

  // The counter is one big-endian number, which wraps around.
  void advance_counter(const Field& field, std::size_t blocks) {
    auto* digits = reinterpret_cast<u8*>(base_.data()) + field.at;
    for (u32 i = field.size; i-- > 0; blocks >>= 8) {
      blocks += digits[i];
      digits[i] = static_cast<u8>(blocks);
    }
    device_.set_base({base_.data(), base_.size()});
  }

  void require_on_host(const Field& field, const void* pointer, const char* what) const {
    if (device_.is_on_host(pointer)) return;
    refuse(field, std::string("must have its ") + what + " in host memory");
  }

  // Returns the base as it was given, followed by a byte for each field: whether it was given.
  HostBuffer read_shared(std::span<const Column> columns) {
    HostBuffer record(operation_.sizes.base + Fields::most, operation_.wipes);
    const Column* column = columns.data();
    for (int i = 0; i < schema_.shared.count; ++i) {
      const Field& field = schema_.shared.list[i];
      if (field.trait == Trait::derived) continue;
      require_on_host(field, column->offsets, "offsets");
      const Rows rows = input_rows(field, *column);
      if (column->form != Column::Form::left_out) {
        if (column->count != 1) refuse(field, "must be one value for the whole batch");
        auto* value = reinterpret_cast<u8*>(record.data()) + field.at;
        if (field.kind == Kind::string) {
          word_at(value, 0) = rows.length(0);
          value += record_step;
        }
        if (rows.length(0) != 0) device_.read(value, rows.data, rows.length(0));
        record.data()[operation_.sizes.base + i] = std::byte{1};
      }
      ++column;
    }
    return record;
  }

  void check_shared(int index, bool given) {
    const Field& field = schema_.shared.list[index];
    auto* base = reinterpret_cast<u8*>(base_.data());
    ItemStatus status{Status::ok, index};
    if (field.check != nullptr) status.code = field.check(base + field.at, given);
    if (field.kind == Kind::word && word_at(base, field.at) > field.size) {
      status.code = Status::out_of_range;
    }
    if (!status.ok()) throw BadSharedValue(schema_.explain(status), status);
  }

  BatchPlan make_plan(std::span<const Column> columns) const {
    for (int i = 0; i < schema_.inputs.count; ++i) {
      const Field& field = schema_.inputs.list[i];
      require_on_host(field, columns[i].offsets, "offsets");
      if (field.kind == Kind::word) require_on_host(field, columns[i].data, "numbers");
    }
    return {operation_, schema_, columns};
  }

  // Checks each value that all items have in common just once, in `record`, to which its rows then
  // point.
  Checks check_common_values(BatchPlan& plan, std::span<const Column> columns,
                             const HostBuffer& record) {
    Checks checks;
    for (int i = 0; i < schema_.inputs.count; ++i) {
      const Field& field = schema_.inputs.list[i];
      if (field.check == nullptr) continue;
      checks.given[i] = columns[i].form != Column::Form::left_out;
      checks.per_item[i] = columns[i].count > 1 ||
                           (field.trait == Trait::public_key && i > 0 && checks.per_item[i - 1]);
      if (checks.per_item[i]) continue;
      u8* value = reinterpret_cast<u8*>(record.data()) + field.at;
      if (checks.given[i]) device_.read(value, plan.inputs.rows[i].data, field.size);
      const Status code = field.check(value, checks.given[i]);
      if (checks.common.ok() && code != Status::ok)
        checks.common = {code, schema_.shared.count + i};
      plan.inputs.rows[i] = {value, field.size, field.size, 0};
    }
    return checks;
  }

  // The piece's part of each column, where the device can reach it.
  PlacedColumns on_device(PlacedColumns columns, const Piece& piece, bool are_outputs) {
    for (int i = 0; i < columns.fields.count; ++i) {
      Rows& rows = columns.rows[i] = columns.rows[i].slice(piece.first, piece.count);
      rows.data = are_outputs ? device_.output(rows.data, rows.bytes)
                              : device_.input(rows.data, rows.bytes);
      if (rows.offsets == nullptr) continue;
      rows.offsets = device_.input(rows.offsets, (piece.count + 1) * sizeof(std::size_t));
    }
    return columns;
  }

  void run_piece(const BatchPlan& plan, const Piece& piece, const Checks& checks,
                 ItemStatus* statuses) {
    const Sizes& sizes = operation_.sizes;
    const int first_field = schema_.shared.count;
    DeviceRecords records{device_.allocate(piece.input_bytes), device_.allocate(piece.output_bytes),
                          nullptr, piece.count};
    if (schema_.is_scheme) {
      records.offsets = device_.input(offsets_.data(), (piece.count + 1) * sizeof(RecordOffsets));
    }
    if (statuses != nullptr) statuses = device_.output(statuses, piece.count * sizeof(ItemStatus));

    device_.for_each(piece.count, GatherJob{on_device(plan.inputs, piece, false), records, sizes,
                                            statuses, checks.common, first_field});
    ScatterJob scatter{on_device(plan.outputs, piece, true),
                       records,
                       sizes,
                       statuses,
                       schema_.is_scheme,
                       first_field,
                       {}};
    std::ranges::fill(scatter.blamed, -1);
    for (int i = 0; i < schema_.inputs.count; ++i) {
      const Field& field = schema_.inputs.list[i];
      if (checks.per_item[i]) {
        device_.check_all(field,
                          {records, sizes, statuses, field.at, first_field + i, checks.given[i]});
      }
      for (std::size_t code = 0; code < status_names.size(); ++code) {
        if ((field.blamed_for >> code & 1) != 0) scatter.blamed[code] = first_field + i;
      }
    }
    device_.compute(records);
    device_.for_each(piece.count, scatter);
    device_.finish_piece();
  }

  const Operation operation_;
  const Schema schema_;
  Device<B> device_;
  std::mutex mutex_;
  HostBuffer given_, base_;  // The shared values as read_shared returns them, and as a record.
  bool ready_ = false;       // Whether the device has the base and its tables.
  std::vector<RecordOffsets> offsets_;
};

}  // namespace gapsbench::batch
