// The load generator. gapsbench/service/generator.py writes its orders, and reads these lines for
// each server:
//
//   window ITEMS MEDIAN P99                  its items; seconds of its planned frames
//   all PLANNED ANSWERED ON_GPU MEDIAN P99   frames, of all windows
//   end
//
// The last line is "kept COUNT": so many replies are in the file of server/kept_replies.hpp. If
// that file is too small, the load stops, and the only line is "full".
//
// Several servers take turns, a window each. If one has not answered by the deadline of its turn,
// it would disturb the others, and the only line is "late INDEX".

#include <future>
#include <list>

#include "server/client.hpp"
#include "server/orders.hpp"

namespace gapsbench {
namespace {

// By the nearest rank. Zero if there are none.
void print_percentiles(std::vector<float>& seconds) {
  std::ranges::sort(seconds);
  for (const std::size_t percent : {50, 99}) {
    std::cout << ' ' << (seconds.empty() ? 0 : seconds[(seconds.size() * percent + 99) / 100 - 1]);
  }
  std::cout << '\n';
}

using Clients = std::list<Client>;  // Of one server.

void print(const Clients& clients) {
  std::vector<Tally> tallies;
  for (const Client& client : clients) tallies.push_back(client.tally());
  std::vector<float> all;
  for (std::size_t i = 0; i < tallies[0].windows.size(); ++i) {
    Tally::Window sum;
    for (const Tally& tally : tallies) {
      sum.items += tally.windows[i].items;
      std::ranges::copy(tally.windows[i].latencies, std::back_inserter(sum.latencies));
    }
    std::cout << "window " << sum.items;
    print_percentiles(sum.latencies);
    std::ranges::copy(sum.latencies, std::back_inserter(all));
  }
  std::cout << "all";
  for (const auto count : {&Tally::planned, &Tally::answered, &Tally::on_gpu}) {
    std::size_t sum = 0;
    for (const Tally& tally : tallies) sum += tally.*count;
    std::cout << ' ' << sum;
  }
  print_percentiles(all);
  std::cout << "end\n";
}

struct Pace {
  Clock::duration warm_up, length, grace;
  std::size_t windows;
};

// Returns whether every frame has its reply.
bool run(Clients& clients, const Pace& pace) {
  const auto start = Clock::now();
  const auto end = start + pace.warm_up + pace.length;
  const Schedule schedule{start, start + pace.warm_up, end, end + pace.grace, pace.windows};
  std::vector<std::future<bool>> running;
  running.reserve(clients.size());
  for (Client& client : clients) {
    running.push_back(std::async(std::launch::async, &Client::run, &client, schedule));
  }
  bool answered = true;
  for (std::future<bool>& one : running) answered = one.get() && answered;
  return answered;
}

// Each round starts with another server. Returns one that was late.
std::optional<std::size_t> take_turns(std::deque<Clients>& servers, const Pace& whole) {
  Pace turn{whole.warm_up, whole.length / static_cast<Clock::rep>(whole.windows), whole.grace, 1};
  for (std::size_t round = 0; round < whole.windows; ++round) {
    for (std::size_t i = 0; i < servers.size(); ++i) {
      const std::size_t next = (round + i) % servers.size();
      if (!run(servers[next], turn)) return next;
    }
    turn.warm_up = std::min(whole.warm_up, turn.length / 2);
  }
  return std::nullopt;
}

}  // namespace

void generate_load() {
  allow_many_descriptors();
  std::vector<std::string> ports(ordered());
  std::ranges::generate(ports, ordered_text);
  const std::size_t threads = ordered();
  const Pace pace{in_seconds(ordered<double>()), in_seconds(ordered<double>()),
                  in_seconds(ordered<double>()), ordered()};
  const Traffic traffic{static_cast<std::uint8_t>(ordered()),
                        ordered(),
                        ordered(),
                        ordered<double>(),
                        ordered(),
                        ordered<double>(),
                        ordered(),
                        ordered(),
                        ordered(),
                        ordered_bytes(),
                        ordered_bytes()};
  const Popularity popularity(traffic);
  std::unique_ptr<KeptReplies> kept;
  if (traffic.expected.empty()) {
    const int descriptor = ordered<int>();
    kept = std::make_unique<KeptReplies>(descriptor, ordered(), traffic.reply_bytes);
  }
  std::cout.precision(9);

  std::deque<Clients> servers;
  for (const std::string& port : ports) {
    const auto address = resolve("127.0.0.1", port);
    Clients& clients = servers.emplace_back();
    for (std::size_t i = 0; i < threads; ++i) {
      const std::size_t own = (traffic.connections + i) / threads;
      if (own != 0) clients.emplace_back(traffic, popularity, kept.get(), *address, own, i);
    }
  }
  try {
    if (servers.size() == 1) {
      run(servers[0], pace);
    } else if (const auto late = take_turns(servers, pace)) {
      std::cout << "late " << *late << '\n';
      return;
    }
  } catch (const NoRoomForReplies&) {
    std::cout << "full\n";
    return;
  }
  std::ranges::for_each(servers, print);
  std::cout << "kept " << (kept ? kept->count() : 0) << '\n';
}

}  // namespace gapsbench
