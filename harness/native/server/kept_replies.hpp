// The load generator's store for replies that depend on the server's nonces, and so cannot be
// compared with known ones. The store is a file in memory, from which
// gapsbench/service/kept_replies.py reads the replies after the load.
#pragma once

#include <sys/mman.h>

#include <atomic>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "server/sockets.hpp"

namespace gapsbench {

// Copies bytes so that whole cache lines go straight to memory. An ordinary copy would read each
// line first, and push the generator's own data out of the cache.
inline void copy_past_the_cache(std::byte* to, ByteView from) {
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  done = std::min(from.size(), -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from.data(), done);
  for (const std::size_t end = from.size() - (from.size() - done) % line; done < end;
       done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[done])));
  }
#endif
  std::memcpy(to + done, from.data() + done, from.size() - done);
}

struct NoRoomForReplies : std::exception {};

// The file holds `capacity` words, each the index of an item in the pool, and then as many replies.
class KeptReplies {
 public:
  // Touches every page now, so that no timed window pays for a page fault.
  KeptReplies(int descriptor, std::size_t capacity, std::size_t reply_bytes)
      : capacity_(capacity), reply_bytes_(reply_bytes) {
    const std::size_t size = capacity * (sizeof(std::uint32_t) + reply_bytes);
    void* start =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, descriptor, 0);
    checked(start == MAP_FAILED ? -1 : 0, "map the memory for the replies");
    file_ = {static_cast<std::byte*>(start), size};
    const auto page = static_cast<std::size_t>(getpagesize());
    for (std::size_t i = 0; i < size; i += page) file_[i] = std::byte{};
  }
  KeptReplies(const KeptReplies&) = delete;
  KeptReplies& operator=(const KeptReplies&) = delete;
  ~KeptReplies() { munmap(file_.data(), file_.size()); }

  std::size_t count() const { return count_; }

  // Keeps one frame's replies, and may be called from any thread. Once the file is full, every call
  // throws NoRoomForReplies.
  void add(std::span<const std::uint32_t> items, ByteView replies) {
    const std::size_t first = count_.fetch_add(items.size());
    if (first + items.size() > capacity_) throw NoRoomForReplies();
    const auto all_replies = file_.subspan(capacity_ * sizeof(std::uint32_t));
    copy_past_the_cache(&file_[first * sizeof(std::uint32_t)], std::as_bytes(items));
    copy_past_the_cache(&all_replies[first * reply_bytes_], replies);
  }

 private:
  std::size_t capacity_, reply_bytes_;
  std::span<std::byte> file_;
  std::atomic<std::size_t> count_ = 0;
};

}  // namespace gapsbench
