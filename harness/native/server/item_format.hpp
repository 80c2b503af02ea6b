// Converts between the items in a frame and the records that kernels use, which
// gapsbench/inputs/record_layout.py defines. A client's items are checked here, as far as a kernel
// relies on them to terminate and to stay within its records.
#pragma once

#include <optional>
#include <stdexcept>

#include "gapsbench/launch/interface.hpp"
#include "server/frame.hpp"

namespace gapsbench {

// The allowed values of a big-endian number. Both ends are included.
struct NumberRange {
  Bytes low, high;

  // The most significant word is compared first, since it nearly always decides.
  bool allows(ByteView number) const {
    const auto top = [](ByteView bytes) { return __builtin_bswap32(word_at(bytes, 0)); };
    return (top(low) < top(number) && top(number) < top(high)) ||
           (std::memcmp(number.data(), low.data(), low.size()) >= 0 &&
            std::memcmp(number.data(), high.data(), high.size()) <= 0);
  }
};

// The allowed values of a 32-bit word. Both ends are included.
struct WordRange {
  std::uint32_t low, high;
};

// Rounds up to the next position at which a record may start.
inline std::size_t padded_size(std::size_t bytes) {
  return (bytes + record_step - 1) / record_step * record_step;
}

// Writes into a buffer of zeros from the front. For small parts, that is quicker than appending.
class ByteWriter {
 public:
  explicit ByteWriter(std::size_t max_bytes) : bytes_(max_bytes) {}

  void add(ByteView part) { std::copy_n(part.data(), part.size(), skip(part.size()).data()); }
  void add_word(std::uint32_t word) { add(std::as_bytes(std::span(&word, 1))); }
  void pad() { skip(padded_size(used_) - used_); }

  std::span<std::byte> skip(std::size_t count) {
    if (count > bytes_.size() - used_) throw std::length_error("items are past their bound");
    used_ += count;
    return std::span(bytes_).subspan(used_ - count, count);
  }

  Bytes finish() {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

 private:
  Bytes bytes_;
  std::size_t used_ = 0;
};

// The fields of a request's item: numbers, words, the lengths of its byte strings, and the strings.
struct RequestFormat {
  std::vector<NumberRange> numbers;
  std::vector<WordRange> words;
  // The greatest length of each byte string. A string with the limit zero is in the record, but not
  // in the frame: so a client can never choose a nonce.
  std::vector<std::uint32_t> string_limits;

  // Converts a payload to input records. Returns nothing unless it is exactly `count` valid items.
  std::optional<Bytes> records(ByteView payload, std::uint32_t count) const {
    // An item has a word or more.
    if (payload.size() < std::size_t{4} * count) return std::nullopt;
    ByteWriter writer(payload.size() + count * max_growth());
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!add_fixed(payload, writer) || !add_strings(payload, writer)) return std::nullopt;
    }
    if (!payload.empty()) return std::nullopt;
    return writer.finish();
  }

 private:
  // The most bytes by which a record is longer than its item: the lengths that are not in the
  // frame, and padding before and after the strings.
  std::size_t max_growth() const {
    const std::size_t hidden = std::ranges::count(string_limits, 0);
    if (string_limits.empty()) return 0;
    return 4 * hidden + (hidden == string_limits.size() ? 1 : 2) * (record_step - 1);
  }

  // add_fixed and add_strings each move a part of an item from `rest` to the record, and return
  // false if that part is invalid.
  bool add_fixed(ByteView& rest, ByteWriter& writer) const {
    std::size_t size = 0;
    for (const NumberRange& range : numbers) {
      if (rest.size() < size + range.low.size() || !range.allows(rest.subspan(size))) return false;
      size += range.low.size();
    }
    for (const auto& [low, high] : words) {
      if (rest.size() < size + 4 || word_at(rest, size) < low || word_at(rest, size) > high) {
        return false;
      }
      size += 4;
    }
    writer.add(rest.first(size));
    rest = rest.subspan(size);
    return true;
  }

  bool add_strings(ByteView& rest, ByteWriter& writer) const {
    if (string_limits.empty()) return true;
    std::size_t size = 0;
    for (const std::uint32_t limit : string_limits) {
      std::uint32_t length = 0;
      if (limit != 0) {
        if (rest.size() < 4) return false;
        length = word_at(rest, 0);
        rest = rest.subspan(4);
      }
      if (length > limit) return false;
      writer.add_word(length);
      size += length;
    }
    if (rest.size() < size) return false;
    writer.pad();
    writer.add(rest.first(size));
    writer.pad();
    rest = rest.subspan(size);
    return true;
  }
};

// The fields of an output record: numbers, perhaps a status, words, and byte strings.
struct ReplyFormat {
  std::size_t number_bytes = 0, words = 0, strings = 0;
  bool has_status = false;

  // Converts an output record to a reply's item. Of an item that its scheme has refused, only the
  // status is sent, and the other fields are zero.
  void add_item(ByteView record, ByteWriter& reply) const {
    constexpr std::uint32_t ok_in_a_record = 1;
    const std::uint32_t status = has_status ? word_at(record, number_bytes) - ok_in_a_record : 0;
    const std::size_t words_at = number_bytes + (has_status ? 4 : 0);
    const std::size_t word_bytes = 4 * (words + strings);
    reply.add_word(status);
    if (status != 0) {
      reply.skip(number_bytes + word_bytes);
      return;
    }
    reply.add(record.first(number_bytes));
    reply.add(record.subspan(words_at, word_bytes));
    std::size_t size = 0;
    for (std::size_t i = 0; i < strings; ++i) size += word_at(record, words_at + 4 * (words + i));
    if (size != 0) reply.add(record.subspan(padded_size(words_at + word_bytes), size));
  }
};

}  // namespace gapsbench
