// Between items as they travel, and the records of gapsbench/inputs/record_layout.py. What a client sends is
// checked here, as far as a kernel relies on it to end and to stay within its records.
#pragma once

#include <optional>
#include <stdexcept>

#include "runner/interface.hpp"
#include "server/frame.hpp"

namespace gapsbench {

// Both ends are included.
struct NumberRule {
  Bytes low, high;  // Big-endian.

  // The first word nearly always decides.
  bool allows(ByteView number) const {
    const auto top = [](ByteView bytes) { return __builtin_bswap32(word_at(bytes, 0)); };
    return (top(low) < top(number) && top(number) < top(high)) ||
           (std::memcmp(number.data(), low.data(), low.size()) >= 0 &&
            std::memcmp(number.data(), high.data(), high.size()) <= 0);
  }
};

struct WordRule {
  std::uint32_t low, high;
};

inline std::size_t in_steps(std::size_t bytes) {
  return (bytes + record_step - 1) / record_step * record_step;
}

// Zeros that are overwritten from the front. For small parts, that is quicker than appending.
class Filling {
 public:
  explicit Filling(std::size_t most) : bytes_(most) {}

  void add(ByteView part) { std::ranges::copy(part, skip(part.size()).begin()); }
  void add_word(std::uint32_t word) { add(std::as_bytes(std::span(&word, 1))); }
  void pad() { skip(in_steps(used_) - used_); }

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

struct RequestShape {
  std::vector<NumberRule> numbers;
  std::vector<WordRule> words;
  // Their longest lengths. With zero, a text does not travel: a client never chooses a nonce.
  std::vector<std::uint32_t> texts;

  // Nothing, unless the payload is just so many valid items.
  std::optional<Bytes> records(ByteView payload, std::uint32_t count) const {
    if (payload.size() < std::size_t{4} * count) return std::nullopt;  // No item is shorter.
    Filling made(payload.size() + count * most_added());
    for (std::uint32_t i = 0; i < count; ++i) {
      if (!add_fixed(payload, made) || !add_texts(payload, made)) return std::nullopt;
    }
    if (!payload.empty()) return std::nullopt;
    return made.finish();
  }

 private:
  // To an item: the lengths that do not travel, and padding before and after the texts.
  std::size_t most_added() const {
    const std::size_t hidden = std::ranges::count(texts, 0);
    if (texts.empty()) return 0;
    return 4 * hidden + (hidden == texts.size() ? 1 : 2) * (record_step - 1);
  }

  bool add_fixed(ByteView& rest, Filling& made) const {
    std::size_t size = 0;
    for (const NumberRule& rule : numbers) {
      if (rest.size() < size + rule.low.size() || !rule.allows(rest.subspan(size))) return false;
      size += rule.low.size();
    }
    for (const auto& [low, high] : words) {
      if (rest.size() < size + 4 || word_at(rest, size) < low || word_at(rest, size) > high) {
        return false;
      }
      size += 4;
    }
    made.add(rest.first(size));
    rest = rest.subspan(size);
    return true;
  }

  bool add_texts(ByteView& rest, Filling& made) const {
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
      made.add_word(length);
      size += length;
    }
    if (rest.size() < size) return false;
    made.pad();
    made.add(rest.first(size));
    made.pad();
    rest = rest.subspan(size);
    return true;
  }
};

struct ReplyShape {
  std::size_t number_bytes = 0, words = 0, texts = 0;
  bool has_status = false;

  // An item that was refused shows nothing but its status.
  void add_item(ByteView record, Filling& reply) const {
    constexpr std::uint32_t ok_in_a_record = 1;
    const std::uint32_t status = has_status ? word_at(record, number_bytes) - ok_in_a_record : 0;
    const std::size_t words_at = number_bytes + (has_status ? 4 : 0);
    const std::size_t word_bytes = 4 * (words + texts);
    reply.add_word(status);
    if (status != 0) {
      reply.skip(number_bytes + word_bytes);
      return;
    }
    reply.add(record.first(number_bytes));
    reply.add(record.subspan(words_at, word_bytes));
    std::size_t size = 0;
    for (std::size_t i = 0; i < texts; ++i) size += word_at(record, words_at + 4 * (words + i));
    if (size != 0) reply.add(record.subspan(in_steps(words_at + word_bytes), size));
  }
};

}  // namespace gapsbench
