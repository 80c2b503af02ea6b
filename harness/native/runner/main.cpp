// The runner: loads the units named on its command line and obeys gapsbench/runner/client.py.
//
// A request is a line on stdin; one that gives a SIZE is followed by so many bytes. The reply is a
// line on stdout: "ok" and numbers. A failure is "memory" or "error" and a message, and is final.
//
//   about UNIT                      ok SIZE, then what an adapter says of its library
//   open SLOT UNIT OPERATION THREADS SIZE   ok INPUT_BYTES OUTPUT_BYTES CACHE_BYTES TABLE_BYTES
//                                              TABLE_SECONDS
//   seed SLOT SIZE                  ok       (the key of the nonces)
//   inputs SLOT SIZE                ok       (more records; they outlast the slot's operation)
//   select SLOT LINKS BYTES TIMING  ok       (the first records become the batch)
//   poison SLOT                     ok       (overwrites what the runs so far have made)
//   close SLOT                      ok
//   prime SLOT SIZE                 ok       (items to put in the cache before each run)
//   prepare SLOT COUNT              ok       (the steps ahead, for the next so many items)
//   profile SLOT                    ok       (a profiler is to see the timed part of the next run)
//   run SLOT                        ok SECONDS
//   sample SLOT REPETITIONS ITERATIONS   ok DEVICE_BYTES CACHE_HITS (SECONDS ALLOCATION KERNEL)...
//                                           and then its usage, as NAME=VALUE...
//   probe THREADS ON_CARD           ok NAME=VALUE...   (the usage of threads that only spin)
//   outputs SLOT                    ok SIZE, then the bytes
//   serve SLOT SIZE                 ok SIZE SIZE, then these items' outputs and Places. Untimed.

#include <malloc.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>

#include "runner/core_probe.hpp"
#include "runner/loading.hpp"
#include "runner/sampling.hpp"
#include "runner/slot.hpp"

namespace gapsbench {
namespace {

template <class T>
T next(std::istream& request) {
  T value;
  if (!(request >> value)) throw std::invalid_argument("the request is malformed");
  return value;
}

void append(std::istream& request, std::vector<std::byte>& buffer) {
  const std::size_t first = buffer.size();
  const auto size = next<std::size_t>(request);
  buffer.resize(first + size);
  std::cin.read(reinterpret_cast<char*>(buffer.data() + first), static_cast<std::streamsize>(size));
  if (!std::cin) throw std::invalid_argument("the request's data ends early");
}

std::vector<std::byte> receive(std::istream& request) {
  std::vector<std::byte> data;
  append(request, data);
  return data;
}

template <class... Numbers>
void reply(const Numbers&... numbers) {
  std::cout << "ok";
  ((std::cout << ' ' << numbers), ...);
  std::cout << '\n';
}

template <class... Vectors>
void send(const Vectors&... parts) {
  reply(std::span(parts).size_bytes()...);
  (std::cout.write(reinterpret_cast<const char*>(parts.data()), std::span(parts).size_bytes()),
   ...);
}

void send_usage(const Usage& usage, double waiting, double card_lost) {
  std::cout << " wall=" << usage.wall << " cpu=" << usage.cpu << " cpu_tick=" << cpu_tick()
            << " threads=" << usage.threads << " all_busy=" << usage.all_busy
            << " waiting=" << waiting << " card_lost=" << card_lost << '\n';
}

// The card is probed before and after, since a probe beside a kernel would itself disturb it.
void send_samples(Slot& slot, int repetitions, int iterations) {
  const bool on_card = slot.executor().operation().gpu.block != 0;
  const double lost_before = on_card ? card_share_lost() : 0;
  const double waited_before = on_card ? waiting_seconds() : 0;
  slot.take_usage();
  const auto samples = sample([&] { return slot.run(); }, repetitions, iterations);
  const double waiting = on_card ? waiting_seconds() - waited_before : 0;
  const double card_lost = on_card ? std::max(lost_before, card_share_lost()) : 0;
  std::cout << "ok " << slot.executor().device_bytes() << ' ' << slot.hits();
  for (const auto& [total, allocation, kernel] : samples) {
    std::cout << ' ' << total << ' ' << allocation << ' ' << kernel;
  }
  send_usage(slot.take_usage(), waiting, card_lost);
}

void obey(const std::string& verb, Slot& slot, std::vector<std::byte>& inputs,
          std::istream& request) {
  if (verb == "seed") {
    slot.executor().seed(receive(request));
    reply();
  } else if (verb == "inputs") {
    append(request, inputs);
    reply();
  } else if (verb == "select") {
    const auto links = next<int>(request);
    const auto bytes = next<std::size_t>(request);
    if (bytes > inputs.size()) throw std::invalid_argument("there are not so many inputs");
    slot.select(links, std::span(inputs).first(bytes), next<std::string>(request));
    reply();
  } else if (verb == "poison") {
    slot.poison_results();
    reply();
  } else if (verb == "prime") {
    slot.prime(receive(request));
    reply();
  } else if (verb == "prepare") {
    slot.executor().prepare(next<std::size_t>(request));
    reply();
  } else if (verb == "profile") {
    slot.executor().profile_next_run();
    reply();
  } else if (verb == "run") {
    reply(slot.run().total);
  } else if (verb == "sample") {
    const auto repetitions = next<int>(request);
    send_samples(slot, repetitions, next<int>(request));
  } else if (verb == "outputs") {
    send(slot.finished().outputs);
  } else if (verb == "serve") {
    Batch batch(slot.executor().operation(), receive(request), 1, slot.executor().host_memory());
    slot.executor().serve(batch);
    send(batch.outputs, batch.offsets);
  } else {
    throw std::invalid_argument("unknown request " + verb);
  }
}

class Session {
 public:
  explicit Session(std::span<char*> paths) {
    for (const char* path : paths) units_.push_back(load_unit(path));
  }

  void answer(std::istream& request) {
    const auto verb = next<std::string>(request);
    const auto number = next<int>(request);
    if (verb == "about") {
      send(units_.at(number).about);
    } else if (verb == "probe") {
      const Usage usage = probe_cores(number);
      const double card_lost = next<bool>(request) ? card_share_lost() : 0;
      std::cout << "ok";
      send_usage(usage, 0, card_lost);
    } else if (verb == "open") {
      open(number, request);
    } else if (verb == "close") {
      slots_.erase(number);
      reply();
    } else {
      obey(verb, slots_.at(number), inputs_[number], request);
    }
  }

 private:
  void open(int slot, std::istream& request) {
    const Unit& unit = units_.at(next<std::size_t>(request));
    const Operation& operation = unit.find(next<std::string>(request));
    const auto threads = next<unsigned>(request);
    slots_.erase(slot);
    auto executor = make_executor(operation, receive(request), threads);
    Slot& opened = slots_.emplace(slot, std::move(executor)).first->second;
    const Sizes& sizes = operation.sizes;
    reply(sizes.input, sizes.output, sizes.cache, sizes.table,
          sizes.table == 0 ? 0 : opened.executor().fill_table());
  }

  std::vector<Unit> units_;
  std::map<int, Slot> slots_;
  std::map<int, std::vector<std::byte>> inputs_;
};

}  // namespace
}  // namespace gapsbench

int main(int argc, char** argv) {
#ifdef __GLIBC__
  // Freed memory stays, for the next batch. Fresh pages can cost more than the kernels do.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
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
