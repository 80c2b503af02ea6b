// The runner's main program. It loads the units that its command line names, and answers the
// requests of gapsbench/runner/client.py.
//
// A request is a line on stdin. If the line ends in a SIZE, that many bytes follow it. The reply is
// a line on stdout: "ok", and any values that are shown after the arrow below. After a failure, the
// reply is "memory", "timeout", "fault" or "error" and a message, and the runner exits. A UNIT is
// an index into the command line's units, and a SLOT is a number of the client's choice for one
// open operation.
//
//   about UNIT -> SIZE, and then an adapter's description of its library
//   open SLOT UNIT OPERATION THREADS SIZE
//       -> INPUT_BYTES OUTPUT_BYTES CACHE_BYTES TABLE_BYTES TABLE_SECONDS
//       Opens an operation. The bytes are its base.
//   close SLOT                      Frees all but the slot's inputs.
//   seed SLOT SIZE                  Sets the key of the nonces.
//   inputs SLOT SIZE                Adds input records, which outlast the slot's operation.
//   select SLOT LINKS BYTES TIMING  Makes the first BYTES of the inputs the batch.
//   poison SLOT                     Overwrites what the runs so far have computed.
//   decoy SLOT LINKS DIFFERS SIZE   Gives a user's whole kernel its decoy for that batch.
//   prime SLOT SIZE                 Gives the items to put into the cache before each run.
//   prepare SLOT COUNT              Does the steps that need no request, for the next COUNT items.
//   profile SLOT                    Shows the timed part of the next run to a profiler.
//   run SLOT -> SECONDS
//   start_repeats SLOT              Prepares for the next request, which is `repeat`.
//   repeat SLOT SECONDS -> RUNS SECONDS TIMED_SECONDS, of runs that follow each other closely
//   sample SLOT REPETITIONS ITERATIONS
//       -> DEVICE_BYTES CACHE_HITS (SECONDS ALLOCATION KERNEL)... and the usage, as NAME=VALUE...
//   probe THREADS ON_CARD -> the usage of threads that only spin, as NAME=VALUE...
//   outputs SLOT -> SIZE, and then the batch's output records
//   compute SLOT SIZE -> SIZE SIZE, and then the output records and their RecordOffsets
//       Computes these input records, untimed.

#include <malloc.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "runner/card_probe.hpp"
#include "runner/channel.hpp"
#include "runner/core_probe.hpp"
#include "runner/sampling.hpp"
#include "runner/slot.hpp"
#include "runner/unit_loader.hpp"
#include "runner/whole_kernel_executor.hpp"

namespace gapsbench {
namespace {

template <class T>
T read_word(std::istream& request) {
  T value;
  if (!(request >> value)) throw std::invalid_argument("the request is malformed");
  return value;
}

// Reads a size from the request's line, and appends that many bytes of stdin to the buffer.
void receive_into(std::istream& request, std::vector<std::byte>& buffer) {
  const std::size_t first = buffer.size();
  const auto size = read_word<std::size_t>(request);
  buffer.resize(first + size);
  requests().read(reinterpret_cast<char*>(buffer.data() + first),
                  static_cast<std::streamsize>(size));
  if (!requests()) throw std::invalid_argument("the request's data ends early");
}

std::vector<std::byte> receive_data(std::istream& request) {
  std::vector<std::byte> data;
  receive_into(request, data);
  return data;
}

template <class... Numbers>
void reply(const Numbers&... numbers) {
  replies() << "ok";
  ((replies() << ' ' << numbers), ...);
  replies() << '\n';
}

template <class... Vectors>
void reply_with_data(const Vectors&... parts) {
  reply(std::span(parts).size_bytes()...);
  (replies().write(reinterpret_cast<const char*>(parts.data()), std::span(parts).size_bytes()),
   ...);
}

void finish_reply_with(const Usage& usage, double waiting, double card_lost) {
  replies() << " wall=" << usage.wall << " cpu=" << usage.cpu << " cpu_tick=" << cpu_tick()
            << " threads=" << usage.threads << " all_busy=" << usage.all_busy
            << " waiting=" << waiting << " card_lost=" << card_lost << '\n';
}

// Samples the slot's runs. The card is probed before and after them, since a probe beside a kernel
// would itself disturb that kernel.
void reply_with_samples(Slot& slot, int repetitions, int iterations) {
  const bool on_card = slot.executor().on_gpu();
  const double lost_before = on_card ? card_share_lost() : 0;
  const double waited_before = on_card ? waiting_seconds() : 0;
  slot.take_usage();
  const auto samples = sample([&] { return slot.run(); }, repetitions, iterations);
  const double waiting = on_card ? waiting_seconds() - waited_before : 0;
  const double card_lost = on_card ? std::max(lost_before, card_share_lost()) : 0;
  replies() << "ok " << slot.executor().device_bytes() << ' ' << slot.cache_hits();
  for (const auto& [total, allocation, kernel] : samples) {
    replies() << ' ' << total << ' ' << allocation << ' ' << kernel;
  }
  finish_reply_with(slot.take_usage(), waiting, card_lost);
}

void answer_for_slot(const std::string& verb, Slot& slot, std::vector<std::byte>& inputs,
                     std::istream& request) {
  if (verb == "seed") {
    slot.executor().seed(receive_data(request));
    reply();
  } else if (verb == "inputs") {
    receive_into(request, inputs);
    reply();
  } else if (verb == "select") {
    const auto links = read_word<int>(request);
    const auto bytes = read_word<std::size_t>(request);
    if (bytes > inputs.size()) throw std::invalid_argument("there are not so many inputs");
    slot.select(links, std::span(inputs).first(bytes), read_word<std::string>(request));
    reply();
  } else if (verb == "poison") {
    slot.poison_results();
    reply();
  } else if (verb == "decoy") {
    const auto links = read_word<int>(request);
    const auto differs = read_word<bool>(request);
    auto& executor = dynamic_cast<WholeKernelExecutor&>(slot.executor());
    executor.set_decoy(receive_data(request), links, differs);
    reply();
  } else if (verb == "prime") {
    slot.prime(receive_data(request));
    reply();
  } else if (verb == "prepare") {
    slot.executor().prepare(read_word<std::size_t>(request));
    reply();
  } else if (verb == "profile") {
    slot.profile_next_run();
    reply();
  } else if (verb == "run") {
    reply(slot.run().total);
  } else if (verb == "start_repeats") {
    slot.start_repeats();
    reply();
  } else if (verb == "repeat") {
    const auto [runs, seconds, timed_seconds] = slot.repeat(read_word<double>(request));
    reply(runs, seconds, timed_seconds);
  } else if (verb == "sample") {
    const auto repetitions = read_word<int>(request);
    reply_with_samples(slot, repetitions, read_word<int>(request));
  } else if (verb == "outputs") {
    reply_with_data(slot.finished_batch().outputs);
  } else if (verb == "compute") {
    Batch batch(slot.executor().operation(), receive_data(request), 1,
                slot.executor().host_memory());
    slot.executor().run_end_to_end(batch);
    reply_with_data(batch.outputs, batch.offsets);
  } else {
    throw std::invalid_argument("unknown request " + verb);
  }
}

// The loaded units and the open slots. A slot's inputs are kept apart, so that they outlast it.
class Runner {
 public:
  explicit Runner(std::span<char*> paths) {
    for (const char* path : paths) {
      const auto& whole = whole_kernels_.emplace_back(WholeKernel::load(path));
      units_.push_back(whole ? Unit{{}, whole->about()} : load_unit(path));
    }
  }

  void answer(std::istream& request) {
    const auto verb = read_word<std::string>(request);
    const auto number = read_word<int>(request);
    if (verb == "about") {
      reply_with_data(units_.at(number).about);
    } else if (verb == "probe") {
      const Usage usage = probe_cores(number);
      const double card_lost = read_word<bool>(request) ? card_share_lost() : 0;
      replies() << "ok";
      finish_reply_with(usage, 0, card_lost);
    } else if (verb == "open") {
      open(number, request);
    } else if (verb == "close") {
      slots_.erase(number);
      reply();
    } else {
      answer_for_slot(verb, slots_.at(number), inputs_[number], request);
    }
  }

 private:
  void open(int slot, std::istream& request) {
    const auto unit = read_word<std::size_t>(request);
    const auto name = read_word<std::string>(request);
    const auto threads = read_word<unsigned>(request);
    const auto base = receive_data(request);
    slots_.erase(slot);
    const auto& whole = whole_kernels_.at(unit);
    auto made = whole ? make_executor(*whole, name, base)
                      : make_executor(units_[unit].find(name), base, threads);
    Executor& executor = slots_.emplace(slot, std::move(made)).first->second.executor();
    const double table_seconds = executor.has_table() ? executor.fill_table() : 0;
    const Sizes& sizes = executor.operation().sizes;
    reply(sizes.input, sizes.output, sizes.cache, executor.table_bytes(), table_seconds);
  }

  std::vector<Unit> units_;
  std::vector<std::optional<WholeKernel>> whole_kernels_;  // For each unit that is one.
  std::map<int, Slot> slots_;
  std::map<int, std::vector<std::byte>> inputs_;
};

}  // namespace
}  // namespace gapsbench

int main(int argc, char** argv) {
  using gapsbench::replies, gapsbench::requests;
#ifdef __GLIBC__
  // Keep freed memory for the next batch. Fresh pages can cost more than the kernels do.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
  try {
    gapsbench::take_over_standard_streams();
    gapsbench::Runner runner(std::span(argv, argc).subspan(1));
    for (std::string line; std::getline(requests(), line);) {
      std::istringstream request(line);
      runner.answer(request);
      replies().flush();
    }
    return 0;
  } catch (const std::bad_alloc& failure) {
    replies() << "memory " << failure.what() << '\n';
  } catch (const gapsbench::KernelFault& fault) {
    replies() << "fault " << fault.what() << '\n';
#ifdef GAPSBENCH_WITH_CUDA
  } catch (const gapsbench::CudaError& failure) {
    const bool timed_out = failure.status == cudaErrorLaunchTimeout;
    replies() << (timed_out ? "timeout " : "error ") << failure.what() << '\n';
#endif
  } catch (const std::exception& failure) {
    replies() << "error " << failure.what() << '\n';
  }
  replies().flush();
  return 1;
}
