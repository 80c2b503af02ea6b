// Turns the caller's columns into Rows, after checking their shapes and sizes against their fields.
// Every check here throws std::invalid_argument, with a message that names the field.
#pragma once

#include "gapsbench/batch/column.hpp"
#include "gapsbench/batch/schema.hpp"

namespace gapsbench::batch {

// A column of inputs or outputs, whose shape is known to be right.
struct Rows {
  u8* data = nullptr;  // The first row.
  std::size_t bytes = 0, width = 0, stride = 0;
  const std::size_t* offsets = nullptr;  // Only their differences matter.

  GB_INLINE u8* row(std::size_t i) const {
    return data + (offsets == nullptr ? i * stride : offsets[i] - offsets[0]);
  }

  // Without offsets, only the last block of a message can be shorter than the width.
  GB_INLINE std::size_t length(std::size_t i) const {
    if (offsets != nullptr) return offsets[i + 1] - offsets[i];
    return bytes - i * stride < width ? bytes - i * stride : width;
  }

  GB_INLINE u32 word(std::size_t i) const {
    const u8* p = row(i);
    return u32{p[3]} << 24 | u32{p[2]} << 16 | u32{p[1]} << 8 | p[0];
  }

  // `count` rows, at least one, from row `first` on.
  Rows slice(std::size_t first, std::size_t count) const {
    const std::size_t last = first + count - 1;
    return {row(first), static_cast<std::size_t>(row(last) - row(first)) + length(last), width,
            stride, offsets == nullptr ? nullptr : offsets + first};
  }
};

[[noreturn]] inline void refuse(const Field& field, const std::string& fault) {
  throw std::invalid_argument(Schema::quoted(field) + " " + fault);
}

inline void check_offsets(const Field& field, const std::size_t* offsets, std::size_t count,
                          std::size_t bytes) {
  if (!std::is_sorted(offsets, offsets + count + 1)) refuse(field, "has offsets that decrease");
  if (offsets[count] > bytes) refuse(field, "has offsets past the end of its bytes");
}

inline void check_length(const Field& field, std::size_t length) {
  const std::size_t size = field.kind == Kind::word ? 4 : field.size;
  const bool varies = field.kind == Kind::string && field.least == 0;
  if (varies ? length <= size : length == size || (field.kind == Kind::string && length == 0))
    return;
  refuse(field, "has " + std::to_string(length) +
                    (varies ? " bytes, and the limit is " : " bytes, not ") + std::to_string(size));
}

// The number of items that these columns hold. It is 1 if each is one value for the whole batch.
inline std::size_t count_items(const Fields& fields, std::span<const Column> columns) {
  int first = -1;
  for (int i = 0; i < fields.count; ++i) {
    if (columns[i].form != Column::Form::per_item) continue;
    if (first < 0) first = i;
    if (columns[i].count == columns[first].count) continue;
    refuse(fields.list[i], "has " + std::to_string(columns[i].count) + " items, and " +
                               Schema::quoted(fields.list[first]) + " has " +
                               std::to_string(columns[first].count));
  }
  return first < 0 ? 1 : columns[first].count;
}

// The column must outlive the result. One that is left out gives empty rows.
inline Rows input_rows(const Field& field, const Column& column) {
  if (column.form == Column::Form::left_out && !field.may_be_left_out())
    refuse(field, "is missing");
  if (column.is_word && field.kind != Kind::word) refuse(field, "takes bytes, and not a number");
  if (column.count == 0) return {};
  // Rows serves outputs too, so it is not const. Nothing writes to an input.
  auto* data = static_cast<u8*>(const_cast<void*>(column.is_word ? &column.word : column.data));
  if (data == nullptr && column.bytes != 0) refuse(field, "is a null pointer");
  Rows rows{data, column.bytes, column.width, column.stride, column.offsets};
  if (column.offsets != nullptr) {
    check_offsets(field, column.offsets, column.count, column.bytes);
    rows.data += column.offsets[0];
  } else if ((column.count - 1) * column.stride + column.width > column.bytes) {
    refuse(field, "ends within a row of " + std::to_string(column.width) + " bytes");
  }
  if (field.trait == Trait::whole_blocks || field.trait == Trait::partial_block) return rows;
  const std::size_t distinct = column.offsets == nullptr ? 1 : column.count;
  for (std::size_t i = 0; i < distinct; ++i) check_length(field, rows.length(i));
  return rows;
}

// The blocks of one message, as rows.
inline Rows block_rows(const Field& field, u8* data, std::size_t bytes) {
  if (field.trait == Trait::whole_blocks && bytes % field.size != 0) {
    refuse(field, "has " + std::to_string(bytes) + " bytes, which is not whole blocks of 16");
  }
  return {data, bytes, field.size, field.size};
}

inline void check_output_size(const Field& field, const OutputColumn& column, std::size_t bytes) {
  if (column.bytes == bytes && (column.data != nullptr || bytes == 0)) return;
  refuse(field, "has room for " + std::to_string(column.data == nullptr ? 0 : column.bytes) +
                    " bytes of output, not " + std::to_string(bytes));
}

// A verdict takes one byte. Whether a string has room enough is left to the caller.
inline Rows output_rows(const Field& field, const OutputColumn& column, std::size_t count) {
  auto* data = static_cast<u8*>(column.data);
  if (field.kind == Kind::string && !column.offsets.empty()) {
    if (column.offsets.size() != count + 1) refuse(field, "needs one more offset than items");
    check_offsets(field, column.offsets.data(), count, column.bytes);
    return {data + column.offsets[0], column.bytes, 0, 0, column.offsets.data()};
  }
  std::size_t width = field.kind == Kind::word ? 1 : field.size;
  if (field.kind == Kind::string) width = count == 0 ? 0 : column.bytes / count;
  check_output_size(field, column, count * width);
  return {data, column.bytes, width, width};
}

}  // namespace gapsbench::batch
