// The load generator. It reads the settings of gapsbench/service/load_generator.py, sends requests
// for one or more operations to one or more servers, and prints one of these JSON objects:
//
//   {"results": [...], "kept": [COUNT, ...]}
//       The load has finished. For one server after another, `results` holds a LoadResult of
//       load_generator.py for each operation. Each operation's file of kept_replies.hpp holds COUNT
//       replies.
//   {"full": true}
//       The load was stopped, because one of those files is too small.
//   {"late": INDEX}
//       The load was stopped, because this server had not answered by the deadline of its turn, and
//       would have disturbed the others. Several servers take turns, of one window each.

#include <future>
#include <iostream>
#include <list>

#include "server/commands.hpp"
#include "server/config.hpp"
#include "server/load_thread.hpp"

namespace gapsbench {
namespace {

using QueueThreads = std::list<LoadThread>;  // The threads that send one operation to one server.
using ServerThreads = std::list<QueueThreads>;  // The threads of all operations of one server.

// The lengths of a Schedule's parts. `measured` is cut into `windows` equal windows.
struct Durations {
  Clock::duration warm_up, measured, grace;
  std::size_t windows;
};

// A percentile by the nearest rank, or zero if there are no values. The values are reordered.
float percentile(std::vector<float>& values, std::ptrdiff_t percent) {
  if (values.empty()) return 0;
  const auto ranked = values.begin() + (std::ssize(values) * percent + 99) / 100 - 1;
  std::ranges::nth_element(values, ranked);
  return *ranked;
}

std::string json_list(const std::vector<double>& values) {
  std::ostringstream text;
  text.precision(9);
  for (const double value : values) text << (text.tellp() == 0 ? "" : ", ") << value;
  return '[' + text.str() + ']';
}

// Prints what the threads have counted, as a JSON object.
void print_result(const QueueThreads& threads, const Durations& durations) {
  const double window_seconds = std::chrono::duration<double>(durations.measured).count() /
                                static_cast<double>(durations.windows);
  std::vector<double> rates;
  std::vector<double> medians;
  std::vector<float> all_latencies;
  for (std::size_t i = 0; i < durations.windows; ++i) {
    double items = 0;
    std::vector<float> latencies;
    for (const LoadThread& thread : threads) {
      items += thread.counts().windows[i].items;
      std::ranges::copy(thread.counts().windows[i].latencies, std::back_inserter(latencies));
    }
    rates.push_back(items / window_seconds);
    if (!latencies.empty()) medians.push_back(percentile(latencies, 50));
    std::ranges::copy(latencies, std::back_inserter(all_latencies));
  }
  const auto total = [&](std::size_t LoadCounts::* count) {
    std::size_t sum = 0;
    for (const LoadThread& thread : threads) sum += thread.counts().*count;
    return sum;
  };
  std::cout << R"({"rates": )" << json_list(rates);
  std::cout << R"(, "medians": )" << json_list(medians);
  std::cout << R"(, "planned": )" << total(&LoadCounts::planned);
  std::cout << R"(, "answered": )" << total(&LoadCounts::answered);
  std::cout << R"(, "on_gpu": )" << total(&LoadCounts::on_gpu);
  std::cout << R"(, "median": )" << percentile(all_latencies, 50);
  std::cout << R"(, "p99": )" << percentile(all_latencies, 99) << '}';
}

// Loads all queues of one server on one schedule, which starts now. Returns whether every frame has
// its reply.
bool run_load(ServerThreads& queues, const Durations& durations) {
  const auto start = Clock::now();
  const auto measured = start + durations.warm_up;
  const auto end = measured + durations.measured;
  const Schedule schedule{start, measured, end, end + durations.grace, durations.windows};
  std::vector<std::future<bool>> running;
  for (QueueThreads& threads : queues) {
    for (LoadThread& thread : threads) {
      running.push_back(std::async(std::launch::async, &LoadThread::run, &thread, schedule));
    }
  }
  bool answered = true;
  for (std::future<bool>& result : running) answered = result.get() && answered;
  return answered;
}

// Gives each server one window in every round, and starts each round with another server. Stops at
// the first server that is late, and returns its index.
std::optional<std::size_t> take_turns(std::deque<ServerThreads>& servers, const Durations& whole) {
  const Clock::duration window = whole.measured / static_cast<Clock::rep>(whole.windows);
  Durations turn{whole.warm_up, window, whole.grace, 1};
  for (std::size_t round = 0; round < whole.windows; ++round) {
    for (std::size_t i = 0; i < servers.size(); ++i) {
      const std::size_t next = (round + i) % servers.size();
      if (!run_load(servers[next], turn)) return next;
    }
    turn.warm_up = std::min(whole.warm_up, window / 2);
  }
  return std::nullopt;
}

Traffic read_traffic(const Config& config) {
  return {.name = config.text("name"),
          .operation = static_cast<std::uint8_t>(config.number("operation")),
          .connections = config.number("connections"),
          .packing = config.number("packing"),
          .rate = config.number<double>("rate") / config.number<double>("packing"),
          .burst = config.number("burst"),
          .zipf = config.number<double>("zipf"),
          .seed = config.number<std::uint64_t>("seed"),
          .items = config.number("pool_items"),
          .reply_bytes = config.number("reply_bytes"),
          .requests = config.bytes("requests"),
          .expected = config.bytes("expected_replies")};
}

// What the threads of one operation share, whichever server they send to.
class OperationLoad {
 public:
  explicit OperationLoad(const Config& config)
      : traffic_(read_traffic(config)), popularity_(traffic_) {
    if (traffic_.expected.empty()) {
      kept_ = std::make_unique<KeptReplies>(config.number<int>("kept_descriptor"),
                                            config.number("kept_capacity"), traffic_.reply_bytes);
    }
  }

  // Opens the operation's connections to a server, and shares them among up to `count` threads.
  QueueThreads connect(const LoadedServer& server, std::size_t count) const {
    QueueThreads threads;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t connections = (traffic_.connections + i) / count;
      if (connections == 0) continue;
      threads.emplace_back(traffic_, popularity_, kept_.get(), server, connections, i);
    }
    return threads;
  }

  std::size_t kept_replies() const { return kept_ ? kept_->count() : 0; }

 private:
  Traffic traffic_;
  Popularity popularity_;
  std::unique_ptr<KeptReplies> kept_;
};

}  // namespace

void generate_load() {
  raise_descriptor_limit();
  const Config config(std::cin);
  const std::size_t thread_count = config.number("threads_per_operation");
  const Durations durations{.warm_up = in_seconds(config.number<double>("warm_up_seconds")),
                            .measured = in_seconds(config.number<double>("seconds")),
                            .grace = in_seconds(config.number<double>("grace_seconds")),
                            .windows = config.number("windows")};
  std::deque<OperationLoad> operations;
  for (const Config& operation : config.list("operations")) operations.emplace_back(operation);

  std::deque<ServerThreads> servers;
  for (const Config& server : config.list("servers")) {
    const auto address = resolve("127.0.0.1", server.text("port"));
    ServerThreads& queues = servers.emplace_back();
    for (const OperationLoad& operation : operations) {
      queues.push_back(operation.connect({*address, server.number<bool>("echoes")}, thread_count));
    }
  }
  try {
    if (servers.size() == 1) {
      run_load(servers[0], durations);
    } else if (const auto late = take_turns(servers, durations)) {
      std::cout << R"({"late": )" << *late << "}\n";
      return;
    }
  } catch (const NoRoomForReplies&) {
    std::cout << R"({"full": true})" << '\n';
    return;
  }
  std::cout.precision(9);
  std::cout << R"({"results": [)";
  const char* separator = "";
  for (const ServerThreads& queues : servers) {
    for (const QueueThreads& threads : queues) {
      std::cout << std::exchange(separator, ", ");
      print_result(threads, durations);
    }
  }
  std::cout << R"(], "kept": [)";
  separator = "";
  for (const OperationLoad& operation : operations) {
    std::cout << std::exchange(separator, ", ") << operation.kept_replies();
  }
  std::cout << "]}\n";
}

}  // namespace gapsbench
