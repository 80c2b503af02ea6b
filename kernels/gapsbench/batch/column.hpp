// Defines the views through which a batch's fields are passed. A column is one field of all items.
// It owns nothing, and its bytes may lie in host or in device memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <stdexcept>
#include <vector>

namespace gapsbench {

// An array, vector, span or string of values that are nothing but their bytes.
template <class Range, class Element = std::ranges::range_value_t<Range>>
concept PlainRange =
    std::ranges::contiguous_range<Range> && std::is_trivially_copyable_v<Element> &&
    !std::is_pointer_v<Element> && !std::ranges::view<Element>;

// One field of a batch's inputs, or one shared value. A default Column is a field that is left out.
struct Column {
  enum class Form : std::uint8_t { left_out, one_for_all, per_item };

  Form form = Form::left_out;
  const void* data = nullptr;
  std::size_t bytes = 0;  // How many bytes from `data` on may be read.
  std::size_t count = 0, width = 0, stride = 0;
  // If not null, row i spans the bytes from offsets[i] to offsets[i + 1]. This is host memory.
  const std::size_t* offsets = nullptr;
  std::uint32_t word = 0;  // The value of a column that was made from a number.
  bool is_word = false;

  Column() = default;

  // NOLINTBEGIN(misc-explicit-constructor): fields are written as {.id = ids, .key_bytes = 32}.

  // A range of bytes is one value for the whole batch. A range of anything larger, such as
  // std::array<std::uint8_t, 32> or std::uint32_t, has a row for each item.
  template <PlainRange Range>
  Column(const Range& range) : data(std::ranges::data(range)) {
    constexpr std::size_t element = sizeof(std::ranges::range_value_t<Range>);
    bytes = element * std::ranges::size(range);
    form = element == 1 ? Form::one_for_all : Form::per_item;
    count = element == 1 ? 1 : bytes / element;
    width = element == 1 ? bytes : element;
    stride = element == 1 ? 0 : element;
  }

  // A string literal would include its final zero. Pass a std::string_view.
  template <std::size_t Size>
  Column(const char (&text)[Size]) = delete;

  // One number for the whole batch: a hid, key_bytes, an sm9::Cipher or an sm9::Role.
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  constexpr Column(Number number)
      : form(Form::one_for_all),
        bytes(sizeof word),
        count(1),
        width(sizeof word),
        word(std::min<std::uint64_t>(static_cast<std::uint64_t>(number), UINT32_MAX)),
        is_word(true) {}

  // NOLINTEND(misc-explicit-constructor)
};

// Cuts a range of bytes into rows of `width` bytes, one for each item. The rows begin `stride`
// bytes apart, or else follow each other without gaps.
template <PlainRange Range>
Column rows(const Range& range, std::size_t width, std::size_t stride = 0) {
  Column column(range);
  if (width == 0) throw std::invalid_argument("a row must have at least one byte");
  column.form = Column::Form::per_item;
  column.width = width;
  column.stride = stride == 0 ? width : stride;
  // A last row that is incomplete counts, so that the run refuses it under its field's name.
  column.count = (column.bytes + column.stride - 1) / column.stride;
  return column;
}

// Cuts a range of bytes into strings: that of item i spans from offsets[i] to offsets[i + 1].
template <PlainRange Range>
Column strings(const Range& range, std::span<const std::size_t> offsets) {
  Column column(range);
  column.form = Column::Form::per_item;
  column.count = offsets.empty() ? 0 : offsets.size() - 1;
  column.offsets = offsets.data();
  return column;
}

// Collects byte strings of differing lengths in host memory, to pass them as a Column.
class ByteStrings {
 public:
  template <PlainRange Range>
  void push_back(const Range& range) {
    const Column one(range);
    const auto* first = static_cast<const std::byte*>(one.data);
    bytes_.insert(bytes_.end(), first, first + one.bytes);
    offsets_.push_back(bytes_.size());
  }

  // NOLINTNEXTLINE(misc-explicit-constructor)
  operator Column() const { return strings(bytes_, offsets_); }

 private:
  std::vector<std::byte> bytes_;
  std::vector<std::size_t> offsets_{0};
};

// The memory for one field of a batch's outputs. Without `offsets`, the items share it equally.
struct OutputColumn {
  void* data = nullptr;
  std::size_t bytes = 0;
  // Item i has the room from offsets[i] to offsets[i + 1]. These lie in host memory.
  std::span<const std::size_t> offsets;

  OutputColumn() = default;

  template <PlainRange Range>
    requires std::ranges::borrowed_range<Range>
  // NOLINTNEXTLINE(misc-explicit-constructor,bugprone-forwarding-reference-overload)
  OutputColumn(Range&& range, std::span<const std::size_t> room = {})
      : data(std::ranges::data(range)),
        bytes(sizeof(std::ranges::range_value_t<Range>) * std::ranges::size(range)),
        offsets(room) {}
};

}  // namespace gapsbench
