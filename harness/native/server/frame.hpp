// Defines the frames of docs/reference/protocol.md, and reassembles them from a stream of bytes.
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

// The operation codes that ask for the server's public keys, and for its counters.
inline constexpr std::uint8_t keys_code = 0, counters_code = 255;

enum class ReplyStatus : std::uint8_t {
  ok,
  busy,
  not_served,
  invalid,
  too_large,
  bad_header,
  failed
};
enum class Backend : std::uint8_t { cpu, gpu };

struct Header {
  std::uint8_t version = protocol_version;
  std::uint8_t operation = 0;
  ReplyStatus status = ReplyStatus::ok;  // `status` and `backend` are zero in a request.
  Backend backend = Backend::cpu;
  std::uint32_t tag = 0, count = 0, bytes = 0;

  // The header of a reply that refuses this request, and has no items.
  Header refusal(ReplyStatus why) const {
    return {protocol_version, operation, why, Backend::cpu, tag};
  }
};

static_assert(sizeof(Header) == 16);

// Cuts a stream of bytes into frames, and hands them to a Sink, which has these functions:
//
//   bool has_room()                Whether the sink can take another frame.
//   bool wants_payload(header, n)  Asked when n bytes of a payload have come. False drops it all.
//   on_frame(header, payload)      Receives a whole frame.
//   on_broken_stream(header, why)  The stream can no longer be trusted, and no frame follows.
class FrameReader {
 public:
  // Reads the stream's next bytes, and returns those for which the sink has no room yet.
  template <class Sink>
  ByteView feed(ByteView bytes, Sink& sink) {
    while (!broken_ && !bytes.empty()) {
      if (header_bytes_read_ == 0 && !sink.has_room()) return bytes;
      if (header_bytes_read_ < sizeof header_) {
        const ByteView part = take_front(bytes, sizeof header_ - header_bytes_read_);
        std::memcpy(reinterpret_cast<std::byte*>(&header_) + header_bytes_read_, part.data(),
                    part.size());
        header_bytes_read_ += part.size();
        if (header_bytes_read_ < sizeof header_ || !begin_payload(sink)) break;
      }
      add_payload(take_front(bytes, payload_bytes_missing_), sink);
    }
    return {};
  }

  bool inside_a_frame() const { return header_bytes_read_ != 0; }

 private:
  static ByteView take_front(ByteView& bytes, std::size_t max_bytes) {
    const ByteView part = bytes.first(std::min(max_bytes, bytes.size()));
    bytes = bytes.subspan(part.size());
    return part;
  }

  // Returns false if the header that has just been read breaks the protocol.
  template <class Sink>
  bool begin_payload(Sink& sink) {
    const bool known = header_.version == protocol_version;
    broken_ = !known || header_.bytes > max_frame_bytes || header_.count > max_frame_items;
    if (broken_)
      sink.on_broken_stream(header_, known ? ReplyStatus::too_large : ReplyStatus::bad_header);
    payload_bytes_missing_ = header_.bytes;
    wanted_ = true;
    return !broken_;
  }

  template <class Sink>
  void add_payload(ByteView part, Sink& sink) {
    payload_bytes_missing_ -= part.size();
    wanted_ = wanted_ && sink.wants_payload(header_, header_.bytes - payload_bytes_missing_);
    const bool whole = part.size() == header_.bytes;
    if (wanted_ && !whole) append(payload_, part);
    if (wanted_ && payload_bytes_missing_ == 0)
      sink.on_frame(header_, whole ? part : ByteView(payload_));
    if (!wanted_ || payload_bytes_missing_ == 0) payload_ = Bytes();
    if (payload_bytes_missing_ == 0) header_bytes_read_ = 0;
  }

  Header header_;
  Bytes payload_;
  std::size_t header_bytes_read_ = 0, payload_bytes_missing_ = 0;
  bool wanted_ = false, broken_ = false;
};

}  // namespace gapsbench
