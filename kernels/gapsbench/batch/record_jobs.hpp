// Defines the jobs that gather a batch's columns into input records, and scatter its output records
// into columns. A job is called once for each item, on the device that computes.
#pragma once

#include <cstring>

#include "gapsbench/base/secrets.hpp"
#include "gapsbench/batch/rows.hpp"

namespace gapsbench::batch {

// Copies `bytes` to the start of `room` bytes, and zeroes the rest.
GB_INLINE void copy_padded(u8* to, std::size_t room, const u8* from, std::size_t bytes) {
#ifdef __CUDA_ARCH__
  std::size_t i = 0;
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % 16 == 0) {
    for (; i + 16 <= bytes; i += 16) {
      *reinterpret_cast<uint4*>(to + i) = *reinterpret_cast<const uint4*>(from + i);
    }
  }
  for (; i < bytes; ++i) to[i] = from[i];
  for (; i < room; ++i) to[i] = 0;
#else
  if (bytes != 0) std::memcpy(to, from, bytes);
  if (room != bytes) std::memset(to + bytes, 0, room - bytes);
#endif
}

// NOLINTNEXTLINE(readability-non-const-parameter): the caller may write to the word.
GB_INLINE u32& word_at(u8* record, u32 at) { return *reinterpret_cast<u32*>(record + at); }

GB_INLINE constexpr std::size_t whole_steps(std::size_t bytes) {
  return (bytes + record_step - 1) / record_step;
}

// The columns of one kind of record, and the field that each belongs to.
struct PlacedColumns {
  Fields fields;
  Rows rows[Fields::most];

  // Writes an item's words and the lengths of its strings, which decide the sizes of its records. A
  // word that is out of range becomes the least one. Returns the first such field, or -1.
  GB_INLINE int write_words(u8* record, std::size_t item) const {
    int bad = -1;
    for (int i = fields.count - 1; i >= 0; --i) {
      const Field& field = fields.list[i];
      if (field.kind == Kind::string) word_at(record, field.at) = rows[i].length(item);
      if (field.kind != Kind::word) continue;
      const u32 word = rows[i].word(item);
      const bool in_range = word >= field.least && word <= field.size;
      word_at(record, field.at) = in_range ? word : field.least;
      if (!in_range) bad = i;
    }
    return bad;
  }
};

struct GatherJob {
  PlacedColumns columns;
  DeviceRecords records;
  Sizes sizes;
  ItemStatus* statuses;  // Null if the items are the blocks of one message.
  ItemStatus common;     // The fault of a column that has one value for the whole batch, if any.
  int first_field;       // The number of the first input field in an ItemStatus.

  GB_INLINE void operator()(std::size_t item) const {
    const Fields& fields = columns.fields;
    u8* record = reinterpret_cast<u8*>(records.inputs) + records.input_offset(item, sizes);
    std::size_t fixed_end = 0;
    std::size_t end = fields.bytes;
    for (int i = 0; i < fields.count; ++i) {
      const Field& field = fields.list[i];
      const Rows& rows = columns.rows[i];
      const std::size_t length = rows.length(item);
      if (field.kind == Kind::fixed) {
        copy_padded(record + field.at, field.size, rows.row(item), length);
        fixed_end = field.at + field.size;
      } else if (field.kind == Kind::string) {
        copy_padded(record + end, length, rows.row(item), length);
        end += length;
      }
    }
    copy_padded(record + fixed_end, fields.bytes - fixed_end, nullptr, 0);
    copy_padded(record + end, whole_steps(end) * record_step - end, nullptr, 0);
    const int bad = columns.write_words(record, item);
    if (statuses == nullptr) return;
    statuses[item] = common;
    if (common.ok() && bad >= 0) statuses[item] = {Status::out_of_range, first_field + bad, 0};
  }
};

struct ScatterJob {
  PlacedColumns columns;
  DeviceRecords records;
  Sizes sizes;
  ItemStatus* statuses;             // Null if the items are the blocks of one message.
  bool has_status;                  // Whether the records have a status of their own.
  int first_field;                  // The number of the first input field in an ItemStatus.
  int blamed[status_names.size()];  // The field to blame for each status of a kernel.

  GB_INLINE void operator()(std::size_t item) const {
    const Fields& fields = columns.fields;
    u8* record = reinterpret_cast<u8*>(records.outputs) + records.output_offset(item, sizes);
    ItemStatus status = statuses == nullptr ? ItemStatus{} : statuses[item];
    if (has_status && status.ok()) {
      const u32 word = declassified(word_at(record, fields.status_at));
      const u32 code = word & 0xff;
      const int input = static_cast<int>(word >> 8) - 1;  // See `blaming`.
      if (code <= static_cast<u32>(Status::unequal_counts) && input < Fields::most) {
        status = {static_cast<Status>(code), input < 0 ? blamed[code] : first_field + input, 0};
      } else {
        status.code = Status::unwritten;
      }
    }
    for (int i = 0; i < fields.count; ++i) {
      const Field& field = fields.list[i];
      const Rows& rows = columns.rows[i];
      const std::size_t room = rows.length(item);
      const bool is_string = field.kind == Kind::string;
      if (is_string && status.ok()) status.length = declassified(word_at(record, field.at));
      const std::size_t length = is_string ? status.length : room;
      // A verdict's one byte is the first of its little-endian word.
      const u8* value = record + (is_string ? fields.bytes : field.at);
      copy_padded(rows.row(item), room, value, status.ok() ? length : 0);
    }
    if (statuses != nullptr) statuses[item] = status;
  }
};

}  // namespace gapsbench::batch
