// The load generator. harness/service/generator.py writes its orders, and reads these lines:
//
//   window ITEMS MEDIAN P99                  items answered in it; seconds of its planned frames
//   all PLANNED ANSWERED ON_GPU MEDIAN P99   frames, of all windows
//   sample ITEM HEX                          a reply

#include <future>
#include <iomanip>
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

void print(const std::vector<Tally>& tallies) {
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
  for (const Tally& tally : tallies) {
    for (const auto& [item, reply] : tally.samples) {
      std::cout << "sample " << item << ' ' << std::hex << std::setfill('0');
      for (const std::byte byte : reply) std::cout << std::setw(2) << static_cast<int>(byte);
      std::cout << std::dec << '\n';
    }
  }
}

}  // namespace

void generate_load() {
  allow_many_descriptors();
  const auto server = resolve("127.0.0.1", ordered_text());
  const std::size_t threads = ordered();
  const auto warm_up = in_seconds(ordered<double>());
  const auto length = in_seconds(ordered<double>());
  const auto grace = in_seconds(ordered<double>());
  const std::size_t windows = ordered();
  const Traffic traffic{static_cast<std::uint8_t>(ordered()),
                        ordered(),
                        ordered(),
                        ordered<double>(),
                        ordered(),
                        ordered<double>(),
                        ordered(),
                        ordered(),
                        ordered_bytes(),
                        ordered_bytes()};
  const Popularity popularity(traffic);

  std::list<Client> clients;
  for (std::size_t i = 0; i < threads; ++i) {
    const std::size_t own = (traffic.connections + i) / threads;
    if (own != 0) clients.emplace_back(traffic, popularity, *server, own, i);
  }
  const auto start = Clock::now();
  const auto end = start + warm_up + length;
  const Schedule schedule{start, start + warm_up, end, end + grace, windows};
  std::vector<std::future<Tally>> running;
  running.reserve(clients.size());
  for (Client& client : clients) {
    running.push_back(std::async(std::launch::async, &Client::run, &client, schedule));
  }
  std::vector<Tally> tallies(running.size());
  std::ranges::transform(running, tallies.begin(), &std::future<Tally>::get);
  print(tallies);
}

}  // namespace gapsbench
