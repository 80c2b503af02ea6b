// Fuzzes the server's parsing of frames and items. libFuzzer can drive the entry point; without
// libFuzzer, main() gives it seeded mutations of valid streams.

#include <cstdlib>
#include <iostream>
#include <random>

#include "server/item_format.hpp"

namespace gapsbench {
namespace {

std::size_t accepted = 0, refused = 0;

void require(bool holds) {
  if (!holds) std::abort();
}

// An item with a 4-byte number, a word of up to 3, and three byte strings. The second string is not
// in the frame, as a nonce is not.
const RequestFormat& request_format() {
  static const RequestFormat made{
      {{Bytes(4, std::byte{1}), Bytes(4, std::byte{200})}}, {{0, 3}}, {40, 0, 300}};
  return made;
}

// Walks the records as a kernel would, and requires that each lies within the bytes.
void check_records(ByteView records, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    require(records.size() >= 32 && word_at(records, 4) <= 3 && word_at(records, 12) == 0);
    require(word_at(records, 8) <= 40 && word_at(records, 16) <= 300);
    const std::size_t size = padded_size(32 + word_at(records, 8) + word_at(records, 16));
    require(size <= records.size());
    records = records.subspan(size);
  }
  require(records.empty());
}

// A Sink of FrameReader that records what it is given, and declines every fourth tag.
struct Transcript {
  Bytes events;

  static bool has_room() { return true; }
  static bool wants_payload(const Header& header, std::size_t /*arrived*/) {
    return header.tag % 4 != 3;
  }
  void on_broken_stream(const Header& /*header*/, ReplyStatus why) { append_value(events, why); }

  void on_frame(const Header& header, ByteView payload) {
    require(payload.size() == header.bytes && wants_payload(header, 0));
    append_value(events, header);
    append(events, payload);
    const auto records = request_format().records(payload, header.count);
    if (records) check_records(*records, header.count);
    ++(records ? accepted : refused);
  }
};

Bytes read_in_pieces(ByteView stream, std::size_t piece) {
  FrameReader reader;
  Transcript transcript;
  for (std::size_t at = 0; at < stream.size(); at += piece) {
    const ByteView part = stream.subspan(at, std::min(piece, stream.size() - at));
    reader.feed(Bytes(part.begin(), part.end()), transcript);  // A copy has its own bounds.
  }
  return transcript.events;
}

Bytes valid_stream(std::mt19937& random) {
  Bytes stream;
  for (std::uint32_t tag = 0; tag < 5; ++tag) {
    Header header;
    header.tag = tag;
    header.count = random() % 4;
    Bytes payload;
    for (std::uint32_t i = 0; i < header.count; ++i) {
      const std::uint32_t item[] = {0x02020202, 1, static_cast<std::uint32_t>(random() % 41), 7};
      append_value(payload, item);
      payload.resize(payload.size() + item[2] + item[3]);
    }
    header.bytes = payload.size();
    append_value(stream, header);
    append(stream, payload);
  }
  return stream;
}

}  // namespace
}  // namespace gapsbench

// Requires that a stream gives the same frames however it is cut into pieces.
extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
  using namespace gapsbench;
  const Bytes whole = read_in_pieces({data, size}, size + 1);
  require(read_in_pieces({data, size}, 1 + size % 23) == whole);
  return 0;
}

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
int main() try {
  using namespace gapsbench;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int attempt = 0; attempt < 10'000; ++attempt) {
    Bytes stream = valid_stream(random);
    for (auto left = random() % 6; left != 0; --left) {
      stream[random() % stream.size()] = static_cast<std::byte>(random() >> (random() % 32));
    }
    LLVMFuzzerTestOneInput(stream.data(), stream.size() - random() % 20);
  }
  std::cout << accepted << ' ' << refused << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
#endif
