// The server's start and end. It reads the settings of gapsbench/service/server.py, starts the
// network threads and the workers, and accepts connections until a signal stops it.

#include <sys/signalfd.h>

#include <csignal>
#include <ext/stdio_filebuf.h>
#include <list>

#include "server/backend_workers.hpp"
#include "server/commands.hpp"
#include "server/config.hpp"
#include "server/network_thread.hpp"

namespace gapsbench {
namespace {

// Reads stdin and closes it. Unlike std::cin, this frees its buffer, which has held the master
// keys.
Config read_config() {
  __gnu_cxx::stdio_filebuf<char> buffer(STDIN_FILENO, std::ios::in);
  std::istream input(&buffer);
  return Config(input);
}

// Loads the operation from the unit that this setting names. Null if the setting is empty.
const Operation* load_operation(const Config& config, const std::string& unit_setting) {
  const std::string& path = config.text(unit_setting);
  return path.empty() ? nullptr : &load_unit(path.c_str()).find(config.text("operation"));
}

RequestFormat read_request_format(const Config& config) {
  RequestFormat format;
  for (const Config& range : config.list("numbers")) {
    format.numbers.push_back({range.bytes("low"), range.bytes("high")});
  }
  for (const Config& range : config.list("words")) {
    format.words.push_back(
        {range.number<std::uint32_t>("low"), range.number<std::uint32_t>("high")});
  }
  for (const Config& string : config.list("strings")) {
    format.string_limits.push_back(string.number<std::uint32_t>("limit"));
  }
  return format;
}

ServedOperation read_operation(const Config& config) {
  const Config reply = config.section("reply");
  return {.code = static_cast<std::uint8_t>(config.number("code")),
          .eta = config.text("eta").empty() ? std::nullopt : std::optional(config.number("eta")),
          .request = read_request_format(config.section("request")),
          .reply = {.number_bytes = reply.number("number_bytes"),
                    .words = reply.number("words"),
                    .strings = reply.number("strings"),
                    .has_status = reply.number<bool>("has_status")},
          .base = config.bytes("base"),
          .on_cpu = load_operation(config, "cpu_unit"),
          .on_gpu = load_operation(config, "gpu_unit")};
}

// The CPU computes one batch at a time, which all its threads share.
WorkerOptions read_cpu_options(const Config& config) {
  return {.backend = Backend::cpu,
          .workers = 1,
          .batches_at_once = 1,
          .threads_per_batch = config.number<unsigned>("cpu_threads"),
          .max_batch_items = config.number("cpu_batch"),
          .nonces = config.number("cpu_nonces")};
}

WorkerOptions read_gpu_options(const Config& config) {
  return {.backend = Backend::gpu,
          .workers = config.number("gpu_threads"),
          .batches_at_once = config.number("streams"),
          .threads_per_batch = 1,
          .max_batch_items = config.number("batch"),
          .nonces = config.number("nonces")};
}

// Lowers the number of connections to what the limit on open files leaves room for.
std::size_t affordable_connections(std::size_t wanted, std::size_t network_threads) {
  const std::size_t own_descriptors = 256 + 2 * network_threads;
  const std::size_t limit = std::max(raise_descriptor_limit(), 2 * own_descriptors);
  return std::min(wanted, limit - own_descriptors);
}

// Makes SIGTERM and SIGINT arrive through a descriptor. They are blocked in this thread, and so in
// every thread that starts later, the CUDA driver's included.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    for (const int number : numbers) sigaddset(&signals_, number);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    descriptor_ = Descriptor(checked(signalfd(-1, &signals_, 0), "watch signals"));
  }

  int descriptor() const { return descriptor_.get(); }

  // Consumes the signal that has come. The next signal then ends the process at once.
  void take() const {
    int taken = 0;
    sigwait(&signals_, &taken);
    for (const int number : numbers) std::signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
  }

 private:
  static constexpr int numbers[] = {SIGTERM, SIGINT};
  sigset_t signals_{};
  Descriptor descriptor_;
};

// Hands each new connection to the next network thread in turn. While `max_connections` slots are
// taken, a new connection is closed at once.
void accept_until_signal(const Descriptor& listener, const StopSignals& signals,
                         std::deque<NetworkThread>& threads, std::atomic<std::size_t>& slots_taken,
                         std::size_t max_connections) {
  Poller poller;
  poller.add(listener.get(), 0);
  poller.add(signals.descriptor(), 1);
  for (std::size_t turn = 0;;) {
    for (const epoll_event& event : poller.wait(-1)) {
      if (event.data.u64 == 1) return;
      Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK));
      if (socket.get() < 0 || slots_taken >= max_connections) continue;
      enable_option(socket, IPPROTO_TCP, TCP_NODELAY);
      enable_option(socket, SOL_SOCKET, SO_KEEPALIVE);
      threads[turn++ % threads.size()].adopt(
          {std::move(socket), std::make_shared<ConnectionSlot>(slots_taken)});
    }
  }
}

// The workers of both back ends. The destructor closes the dispatcher, so that however the server
// ends, the workers end too, and before the objects that they use.
struct AllWorkers {
  Dispatcher& dispatcher;
  std::list<BackendWorkers> backends;
  ~AllWorkers() { dispatcher.close(); }
};

}  // namespace

void serve() {
  const StopSignals signals;
  server_wipes = true;  // Whether to wipe is known only after the master keys have been read.
  const Config config = read_config();
  const std::string& host = config.text("host");
  Descriptor listener = listen_on(host, config.text("port"));
  const std::size_t network_threads = config.number("network_threads");
  const std::size_t max_connections =
      affordable_connections(config.number("connections"), network_threads);
  MemoryBudget budget(config.number("memory"));
  std::vector<ServedOperation> operations;
  std::ranges::transform(config.list("operations"), std::back_inserter(operations), read_operation);
  server_wipes = std::ranges::any_of(operations, &Operation::wipes, &ServedOperation::any);

  std::atomic<std::size_t> slots_taken = 0;
  Router router(operations, config.number("cpu_batch"), config.number("streams"));
  Dispatcher dispatcher(operations.size(), std::move(router), config.number("queue"));
  const ServerContext context{operations, dispatcher, budget, config.bytes("public_keys"),
                              in_seconds(config.number<double>("patience"))};
  std::deque<NetworkThread> network;
  while (network.size() < network_threads) network.emplace_back(context);
  AllWorkers workers{dispatcher, {}};
  for (const WorkerOptions& options : {read_cpu_options(config), read_gpu_options(config)}) {
    if (operations.at(0).on(options.backend) == nullptr) continue;
    workers.backends.emplace_back(operations, dispatcher, options).start();
  }

  std::cout << "listening on " << host << " port " << port_of(listener) << '\n' << std::flush;
  accept_until_signal(listener, signals, network, slots_taken, max_connections);
  signals.take();
  listener = Descriptor();
  for (NetworkThread& thread : network) thread.stop();
  for (NetworkThread& thread : network) thread.join();
}

}  // namespace gapsbench
