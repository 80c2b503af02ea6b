// Overwrites secrets in host memory, in ways that the compiler may not remove.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

namespace gapsbench {

inline void wipe(void* data, std::size_t bytes) {
  if (bytes != 0) explicit_bzero(data, bytes);
}

// Zeroes the stack below the caller's frame, where the functions that it has called kept their
// variables. No kernel of a preset reaches deeper than this.
__attribute__((noinline, no_sanitize_address)) inline void wipe_stack() {
  std::byte frames[std::size_t{128} << 10];
  explicit_bzero(frames, sizeof frames);
}

// A buffer in host memory that starts as zeros, and is aligned for any record.
class HostBuffer {
 public:
  HostBuffer() = default;

  // If the buffer is `secret`, it is zeroed before it is freed. It comes from calloc, whose large
  // blocks cost nothing until their pages are used.
  HostBuffer(std::size_t bytes, bool secret)
      : data_(static_cast<std::byte*>(std::calloc(bytes + 1, 1)), Free{bytes, secret}) {
    static_assert(alignof(std::max_align_t) >= 16);
    if (!data_) throw std::bad_alloc();
  }

  std::byte* data() const { return data_.get(); }
  std::size_t size() const { return data_ ? data_.get_deleter().bytes : 0; }
  void wipe() const { gapsbench::wipe(data(), size()); }

 private:
  struct Free {
    std::size_t bytes;
    bool secret;

    void operator()(void* pointer) const {
      if (secret) gapsbench::wipe(pointer, bytes);
      std::free(pointer);
    }
  };

  std::unique_ptr<std::byte, Free> data_{nullptr, Free{0, false}};
};

}  // namespace gapsbench
