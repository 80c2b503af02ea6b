// Between items as they travel, and the records of harness/layout.py. What a client sends is
// checked here, as far as a kernel relies on it to end and to stay within its records.
#pragma once

#include <optional>

#include "runner/interface.hpp"
#include "server/frame.hpp"

namespace gapsbench {

// Both ends are included.
struct NumberRule {
  Bytes low, high;  // Big-endian.
};

struct WordRule {
  std::uint32_t low, high;
};

inline std::size_t in_steps(std::size_t bytes) {
  return (bytes + record_step - 1) / record_step * record_step;
}

struct RequestShape {
  std::vector<NumberRule> numbers;
  std::vector<WordRule> words;
  // Their longest lengths. With zero, a text does not travel: a client never chooses a nonce.
  std::vector<std::uint32_t> texts;

  // Nothing, unless the payload is just so many valid items.
  std::optional<Bytes> records(ByteView payload, std::uint32_t count) const {
    Bytes made;
    made.reserve(payload.size() + payload.size() / 2);
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!add_fixed(payload, made) || !add_texts(payload, made)) return std::nullopt;
    }
    if (!payload.empty()) return std::nullopt;
    return made;
  }

 private:
  bool add_fixed(ByteView& rest, Bytes& made) const {
    std::size_t size = 0;
    for (const auto& [low, high] : numbers) {
      if (rest.size() < size + low.size()) return false;
      if (std::memcmp(&rest[size], low.data(), low.size()) < 0) return false;
      if (std::memcmp(&rest[size], high.data(), high.size()) > 0) return false;
      size += low.size();
    }
    for (const auto& [low, high] : words) {
      if (rest.size() < size + 4 || word_at(rest, size) < low || word_at(rest, size) > high) {
        return false;
      }
      size += 4;
    }
    append(made, rest.first(size));
    rest = rest.subspan(size);
    return true;
  }

  bool add_texts(ByteView& rest, Bytes& made) const {
    if (texts.empty()) return true;
    std::size_t size = 0;
    for (const std::uint32_t limit : texts) {
      std::uint32_t length = 0;
      if (limit != 0) {
        if (rest.size() < 4) return false;
        length = word_at(rest, 0);
        rest = rest.subspan(4);
      }
      if (length > limit) return false;
      append_value(made, length);
      size += length;
    }
    if (rest.size() < size) return false;
    made.resize(in_steps(made.size()));
    append(made, rest.first(size));
    made.resize(in_steps(made.size()));
    rest = rest.subspan(size);
    return true;
  }
};

struct ReplyShape {
  std::size_t number_bytes = 0, words = 0, texts = 0;
  bool has_status = false;

  // An item that was refused shows nothing but its status.
  void add_item(ByteView record, Bytes& reply) const {
    constexpr std::uint32_t ok_in_a_record = 1;
    const std::uint32_t status = has_status ? word_at(record, number_bytes) - ok_in_a_record : 0;
    const std::size_t words_at = number_bytes + (has_status ? 4 : 0);
    const std::size_t word_bytes = 4 * (words + texts);
    append_value(reply, status);
    if (status != 0) {
      reply.resize(reply.size() + number_bytes + word_bytes);
      return;
    }
    append(reply, record.first(number_bytes));
    append(reply, record.subspan(words_at, word_bytes));
    std::size_t size = 0;
    for (std::size_t i = 0; i < texts; ++i) size += word_at(record, words_at + 4 * (words + i));
    if (size != 0) append(reply, record.subspan(in_steps(words_at + word_bytes), size));
  }
};

}  // namespace gapsbench
