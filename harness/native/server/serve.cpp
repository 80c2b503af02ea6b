// The server. gapsbench/service/server.py writes its orders, in the order in which they are read
// here.

#include <sys/signalfd.h>

#include <csignal>
#include <list>

#include "server/engine.hpp"
#include "server/network.hpp"
#include "server/orders.hpp"

namespace gapsbench {
namespace {

const Operation* ordered_kernel(const std::string& name) {
  const std::string path = ordered_text();
  return path.empty() ? nullptr : &load_unit(path.c_str()).find(name);
}

Offered ordered_operation() {
  Offered made;
  made.code = ordered();
  made.eta = ordered();
  const std::string name = ordered_text();
  made.on_cpu = ordered_kernel(name);
  made.on_gpu = ordered_kernel(name);
  made.base = ordered_bytes();
  made.request.numbers.resize(ordered());
  for (NumberRule& rule : made.request.numbers) rule = {ordered_bytes(), ordered_bytes()};
  made.request.words.resize(ordered());
  for (WordRule& rule : made.request.words) {
    rule = {ordered<std::uint32_t>(), ordered<std::uint32_t>()};
  }
  made.request.texts.resize(ordered());
  std::ranges::generate(made.request.texts, ordered<std::uint32_t>);
  made.reply = {ordered(), ordered(), ordered(), ordered<bool>()};
  return made;
}

// Every thread that starts later, the driver's too, leaves these signals to the descriptor.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    for (const int number : numbers) sigaddset(&signals_, number);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    descriptor_ = Descriptor(checked(signalfd(-1, &signals_, 0), "watch signals"));
  }

  int descriptor() const { return descriptor_.get(); }

  // Takes the one that has come. The next ends the process at once.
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

// Past `most` connections, a new one is closed at once.
void accept_until_signal(const Descriptor& listener, const StopSignals& signals,
                         std::deque<NetworkThread>& threads, std::atomic<std::size_t>& open,
                         std::size_t most) {
  Poller poller;
  poller.add(listener.get(), 0);
  poller.add(signals.descriptor(), 1);
  for (std::size_t turn = 0;;) {
    for (const epoll_event& event : poller.wait(-1)) {
      if (event.data.u64 == 1) return;
      Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK));
      if (socket.get() < 0 || open >= most) continue;
      turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
      turn_on(socket, SOL_SOCKET, SO_KEEPALIVE);
      threads[turn++ % threads.size()].adopt({std::move(socket), std::make_shared<Seat>(open)});
    }
  }
}

// Whichever way the server ends, its workers end before what they use.
struct Engines {
  Dispatcher& dispatcher;
  std::list<Engine> all;
  ~Engines() { dispatcher.close(); }
};

}  // namespace

void serve() {
  constexpr std::size_t own_descriptors = 256;
  const StopSignals signals;
  const std::string host = ordered_text();
  Descriptor listener = listen_on(host, ordered_text());
  const std::size_t network_threads = ordered();
  const std::size_t spare = own_descriptors + 2 * network_threads;
  const std::size_t most =
      std::min(ordered(), std::max(allow_many_descriptors(), 2 * spare) - spare);
  const EngineOptions sides[] = {{Side::cpu, 1, 1, ordered<unsigned>(), ordered(), ordered()},
                                 {Side::gpu, ordered(), ordered(), 1, ordered(), ordered()}};
  const std::size_t queue_limit = ordered();
  Budget budget(ordered());
  const auto patience = in_seconds(ordered<double>());
  const Bytes public_keys = ordered_bytes();
  std::vector<Offered> offered(ordered());
  std::ranges::generate(offered, ordered_operation);

  std::atomic<std::size_t> open = 0;
  Dispatcher dispatcher(offered, queue_limit);
  const Desk desk{offered, dispatcher, budget, public_keys, patience};
  std::deque<NetworkThread> network;
  while (network.size() < network_threads) network.emplace_back(desk);
  Engines engines{dispatcher, {}};
  for (const EngineOptions& options : sides) {
    const Operation* first = options.side == Side::cpu ? offered[0].on_cpu : offered[0].on_gpu;
    if (first != nullptr) engines.all.emplace_back(offered, dispatcher, options).start();
  }

  std::cout << "listening on " << host << " port " << port_of(listener) << '\n' << std::flush;
  accept_until_signal(listener, signals, network, open, most);
  signals.take();
  listener = Descriptor();
  for (NetworkThread& thread : network) thread.stop();
  for (NetworkThread& thread : network) thread.join();
}

}  // namespace gapsbench
