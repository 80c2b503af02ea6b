// Joins the bytes objects of a Python list into one buffer. Each object is a miss of the cache, so
// one thread would take half as long for a batch's lists as a GPU takes to verify the batch.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "gapsbench/launch/workers.hpp"

// Functions of Python's stable ABI, which the interpreter provides. Unless they fail, they only
// read, so any thread may call them while the calling thread holds Python's lock.
extern "C" void* PyList_GetItem(void* list, ssize_t index);
extern "C" ssize_t PyList_Size(void* list);
extern "C" int PyBytes_AsStringAndSize(void* bytes, char** data, ssize_t* size);

namespace gapsbench {

// The caller of its functions holds Python's lock.
struct ListOfBytes {
  void* list;
  std::size_t count;
  const void* bytes_type;

  // Writes where each item starts in the joined buffer, and where the last one ends.
  void measure(std::size_t* offsets) const {
    for_each([&](std::size_t i, std::string_view item) {
      offsets[i + 1] = item.size();
      return true;
    });
    std::partial_sum(offsets, offsets + count + 1, offsets);
  }

  void join(const std::size_t* offsets, char* joined) const {
    for_each([&](std::size_t i, std::string_view item) {
      if (item.size() != offsets[i + 1] - offsets[i]) return false;
      item.copy(joined + offsets[i], item.size());
      return true;
    });
  }

 private:
  // How every object begins, in the stable ABI.
  struct Object {
    ssize_t references;
    const void* type;
  };

  static Workers& workers() {
    static Workers& pool = *new Workers(std::min(allowed_cores(), 8U));  // It outlasts Python.
    pool.restart_after_fork();
    return pool;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    if (PyList_Size(list) != static_cast<ssize_t>(count)) refuse();
    constexpr std::size_t fewest_for_threads = 1 << 15;
    const unsigned threads = count < fewest_for_threads ? 1 : workers().size();
    std::atomic<bool> failed = false;
    const auto visit_share = [&](unsigned worker) {
      for (auto i = count * worker / threads; i < count * (worker + 1) / threads && !failed; ++i) {
        auto* object = static_cast<Object*>(PyList_GetItem(list, static_cast<ssize_t>(i)));
        char* data = nullptr;
        ssize_t size = 0;
        if (object->type == bytes_type) PyBytes_AsStringAndSize(object, &data, &size);
        if (data == nullptr || !visit(i, std::string_view(data, size))) failed = true;
      }
    };
    threads == 1 ? visit_share(0) : workers().run(threads, visit_share);
    if (failed) refuse();
  }

  [[noreturn]] static void refuse() {
    throw std::invalid_argument("a list changed during the call");
  }
};

}  // namespace gapsbench
