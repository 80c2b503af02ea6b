// The runner: loads the units named on its command line and obeys harness/session.py.
//
// A request is a line on stdin; one that gives a SIZE is followed by so many bytes. The reply is a
// line on stdout: "ok" and numbers. A failure is "memory" or "error" and a message, and is final.
//
//   open SLOT UNIT OPERATION SIZE   ok INPUT_BYTES OUTPUT_BYTES TABLE_BYTES TABLE_SECONDS
//   inputs SLOT FIRST_BYTE SIZE     ok                    (drops what lay beyond)
//   select SLOT COUNT LINKS TIMING  ok
//   run SLOT                        ok SECONDS
//   sample SLOT REPETITIONS ITERATIONS   ok DEVICE_BYTES SECONDS...
//   outputs SLOT                    ok SIZE, then the bytes

#include <dlfcn.h>

#include <iostream>
#include <limits>
#include <sstream>

#include "runner/batch.hpp"
#include "runner/sampling.hpp"

namespace gapsbench {
namespace {

Registry load_unit(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "gapsbench_register") : nullptr;
  if (entry == nullptr) throw std::runtime_error(dlerror());
  Registry registry;
  reinterpret_cast<decltype(&gapsbench_register)>(entry)(registry);
  return registry;
}

template <class T>
T next(std::istream& request) {
  T value;
  if (!(request >> value)) throw std::invalid_argument("the request is malformed");
  return value;
}

void receive(std::vector<std::byte>& buffer, std::size_t first, std::size_t size) {
  buffer.resize(first + size);
  std::cin.read(reinterpret_cast<char*>(buffer.data() + first), static_cast<std::streamsize>(size));
  if (!std::cin) throw std::invalid_argument("the request's data ends early");
}

class Session {
 public:
  explicit Session(std::span<char*> paths) {
    for (const char* path : paths) units_.push_back(load_unit(path));
  }

  void answer(std::istream& request) {
    const auto verb = next<std::string>(request);
    const auto slot = next<int>(request);
    if (verb == "open") {
      open(slot, request);
      return;
    }
    Batch& batch = slots_.at(slot);
    if (verb == "inputs") {
      const auto first = next<std::size_t>(request);
      receive(batch.inputs(), first, next<std::size_t>(request));
      std::cout << "ok\n";
    } else if (verb == "select") {
      const auto count = next<std::size_t>(request);
      const auto links = next<int>(request);
      batch.select(count, links, next<std::string>(request) == "end_to_end");
      std::cout << "ok\n";
    } else if (verb == "run") {
      const double seconds = batch.run();
      std::cout << "ok " << seconds << '\n';
    } else if (verb == "sample") {
      const auto repetitions = next<int>(request);
      const auto samples = sample([&] { return batch.run(); }, repetitions, next<int>(request));
      std::cout << "ok " << batch.executor().device_bytes();
      for (const double seconds : samples) std::cout << ' ' << seconds;
      std::cout << '\n';
    } else if (verb == "outputs") {
      const auto bytes = batch.outputs();
      std::cout << "ok " << bytes.size() << '\n';
      std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    } else {
      throw std::invalid_argument("unknown request " + verb);
    }
  }

 private:
  void open(int slot, std::istream& request) {
    const Registry& unit = units_.at(next<std::size_t>(request));
    const auto operation = next<std::string>(request);
    if (!unit.contains(operation)) throw std::invalid_argument("the unit lacks " + operation);
    std::vector<std::byte> base;
    receive(base, 0, next<std::size_t>(request));
    slots_.erase(slot);
    const Batch& batch = slots_.emplace(slot, unit.at(operation)(base)).first->second;
    const Shape shape = batch.executor().shape();
    std::cout << "ok " << shape.input_bytes << ' ' << shape.output_bytes << ' ' << shape.table_bytes
              << ' ' << shape.table_seconds << '\n';
  }

  std::vector<Registry> units_;
  std::map<int, Batch> slots_;
};

}  // namespace
}  // namespace gapsbench

int main(int argc, char** argv) {
  try {
    std::ios::sync_with_stdio(false);
    std::cout.precision(std::numeric_limits<float>::max_digits10);
    gapsbench::Session session(std::span(argv, argc).subspan(1));
    for (std::string line; std::getline(std::cin, line);) {
      std::istringstream request(line);
      session.answer(request);
      std::cout.flush();
    }
    return 0;
  } catch (const std::bad_alloc& failure) {
    std::cout << "memory " << failure.what() << '\n';
  } catch (const std::exception& failure) {
    std::cout << "error " << failure.what() << '\n';
  }
  return 1;
}
