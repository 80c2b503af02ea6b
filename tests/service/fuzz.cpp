// Fuzzes the frame parser. libFuzzer can drive the entry point; main() gives it seeded mutations.

#include <cstdlib>
#include <iostream>
#include <random>

#include "server/items.hpp"

namespace gapsbench {
namespace {

std::size_t accepted = 0, refused = 0;

void require(bool holds) {
  if (!holds) std::abort();
}

// A number from 1 to 200, a word up to 3, and two texts around a hidden one.
const RequestShape& shape() {
  static const RequestShape made{
      {{Bytes(4, std::byte{1}), Bytes(4, std::byte{200})}}, {{0, 3}}, {40, 0, 300}};
  return made;
}

// As a kernel would walk them.
void check_records(ByteView records, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    require(records.size() >= 32 && word_at(records, 4) <= 3 && word_at(records, 12) == 0);
    require(word_at(records, 8) <= 40 && word_at(records, 16) <= 300);
    const std::size_t size = in_steps(32 + word_at(records, 8) + word_at(records, 16));
    require(size <= records.size());
    records = records.subspan(size);
  }
  require(records.empty());
}

struct Transcript {
  Bytes events;

  static bool has_room() { return true; }
  static bool wants(const Header& header, std::size_t /*arrived*/) { return header.tag % 4 != 3; }
  void broken(const Header& /*header*/, Verdict why) { append_value(events, why); }

  void take(const Header& header, ByteView payload) {
    require(payload.size() == header.bytes && wants(header, 0));
    append_value(events, header);
    append(events, payload);
    const auto records = shape().records(payload, header.count);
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

Bytes valid_stream(std::mt19937& chance) {
  Bytes stream;
  for (std::uint32_t tag = 0; tag < 5; ++tag) {
    Header header;
    header.tag = tag;
    header.count = chance() % 4;
    Bytes payload;
    for (std::uint32_t i = 0; i < header.count; ++i) {
      const std::uint32_t item[] = {0x02020202, 1, static_cast<std::uint32_t>(chance() % 41), 7};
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

// However a stream is cut, it gives the same frames.
extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
  using namespace gapsbench;
  const Bytes whole = read_in_pieces({data, size}, size + 1);
  require(read_in_pieces({data, size}, 1 + size % 23) == whole);
  return 0;
}

#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
int main() try {
  using namespace gapsbench;
  std::mt19937 chance(1);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 10'000; ++trial) {
    Bytes stream = valid_stream(chance);
    for (auto left = chance() % 6; left != 0; --left) {
      stream[chance() % stream.size()] = static_cast<std::byte>(chance() >> (chance() % 32));
    }
    LLVMFuzzerTestOneInput(stream.data(), stream.size() - chance() % 20);
  }
  std::cout << accepted << ' ' << refused << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
#endif
