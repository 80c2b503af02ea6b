// The frames of docs/service.md, and their reassembly from a stream of bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace gapsbench {

static_assert(std::endian::native == std::endian::little, "words go on the wire as they are");

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline void append(Bytes& to, ByteView more) { to.insert(to.end(), more.begin(), more.end()); }

template <class T>
void append_value(Bytes& to, const T& value) {
  append(to, std::as_bytes(std::span(&value, 1)));
}

inline std::uint32_t word_at(ByteView bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.subspan(offset, sizeof word).data(), sizeof word);
  return word;
}

inline constexpr std::uint8_t protocol_version = 1;
inline constexpr std::uint32_t max_frame_bytes = 1 << 24;
inline constexpr std::uint32_t max_frame_items = 1 << 16;

// The codes that ask about the server itself.
inline constexpr std::uint8_t keys_code = 0, counters_code = 255;

enum class Verdict : std::uint8_t { ok, busy, not_served, invalid, too_large, bad_header, failed };
enum class Side : std::uint8_t { cpu, gpu };

struct Header {
  std::uint8_t version = protocol_version;
  std::uint8_t operation = 0;
  Verdict verdict = Verdict::ok;  // These two are zero in a request.
  Side side = Side::cpu;
  std::uint32_t tag = 0, count = 0, bytes = 0;

  Header refused(Verdict why) const { return {protocol_version, operation, why, Side::cpu, tag}; }
};

static_assert(sizeof(Header) == 16);

// A Sink has:
//
//   bool has_room()        for another frame
//   bool wants(header, n)  once n bytes of the payload have come. If not, all of it is dropped.
//   take(header, payload)
//   broken(header, why)    The stream can no longer be trusted, and nothing follows.
class FrameReader {
 public:
  // Returns the bytes for which the sink has no room yet.
  template <class Sink>
  ByteView feed(ByteView bytes, Sink& sink) {
    while (!broken_ && !bytes.empty()) {
      if (head_ == 0 && !sink.has_room()) return bytes;
      if (head_ < sizeof header_) {
        const ByteView part = cut(bytes, sizeof header_ - head_);
        std::memcpy(reinterpret_cast<std::byte*>(&header_) + head_, part.data(), part.size());
        head_ += part.size();
        if (head_ < sizeof header_ || !begin(sink)) break;
      }
      add(cut(bytes, missing_), sink);
    }
    return {};
  }

  bool inside_a_frame() const { return head_ != 0; }

 private:
  static ByteView cut(ByteView& bytes, std::size_t most) {
    const ByteView part = bytes.first(std::min(most, bytes.size()));
    bytes = bytes.subspan(part.size());
    return part;
  }

  template <class Sink>
  bool begin(Sink& sink) {
    const bool known = header_.version == protocol_version;
    broken_ = !known || header_.bytes > max_frame_bytes || header_.count > max_frame_items;
    if (broken_) sink.broken(header_, known ? Verdict::too_large : Verdict::bad_header);
    missing_ = header_.bytes;
    wanted_ = true;
    return !broken_;
  }

  template <class Sink>
  void add(ByteView part, Sink& sink) {
    missing_ -= part.size();
    wanted_ = wanted_ && sink.wants(header_, header_.bytes - missing_);
    const bool whole = part.size() == header_.bytes;
    if (wanted_ && !whole) append(payload_, part);
    if (wanted_ && missing_ == 0) sink.take(header_, whole ? part : ByteView(payload_));
    if (!wanted_ || missing_ == 0) payload_ = Bytes();
    if (missing_ == 0) head_ = 0;
  }

  Header header_;
  Bytes payload_;
  std::size_t head_ = 0, missing_ = 0;
  bool wanted_ = false, broken_ = false;
};

}  // namespace gapsbench
