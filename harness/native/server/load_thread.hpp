// The class of one thread of the load generator, which has a share of the connections and of the
// rate.
#pragma once

#include <sys/timerfd.h>

#include <optional>
#include <unordered_map>

#include "server/kept_replies.hpp"
#include "server/traffic.hpp"

namespace gapsbench {

// The times of a load: a warm-up from `start`, equal windows from `measured` to `end`, and then a
// wait until `deadline` for the frames that are still unanswered.
struct Schedule {
  Clock::time_point start, measured, end, deadline;
  std::size_t windows;

  std::optional<std::size_t> window_of(Clock::time_point time) const {
    if (time < measured || time >= end) return std::nullopt;
    return static_cast<std::size_t>((time - measured).count()) * windows / (end - measured).count();
  }

  // The time since the first window began, with a window's length as the unit.
  double in_windows(Clock::time_point time) const {
    const std::chrono::duration<double> since = time - measured;
    return since / (end - measured) * static_cast<double>(windows);
  }
};

// What one thread has measured.
struct LoadCounts {
  struct Window {
    double items = 0;
    std::vector<float> latencies;  // The seconds of each frame that was planned in this window.
  };

  std::vector<Window> windows;
  // These count the frames that were planned in any window.
  std::size_t planned = 0, answered = 0, on_gpu = 0;
};

struct LoadedServer {
  const addrinfo& address;
  bool echoes;  // The echo server's replies have the right size, but no right content.
};

class LoadThread {
 public:
  // Opens the connections. `kept` is null if the traffic comes with its expected replies.
  LoadThread(const Traffic& traffic, const Popularity& popularity, KeptReplies* kept,
             const LoadedServer& server, std::size_t connection_count, std::size_t thread_index)
      : traffic_(traffic),
        popularity_(popularity),
        kept_(kept),
        echoes_(server.echoes),
        random_(traffic.seed + thread_index) {
    for (std::size_t i = 0; i < connection_count; ++i) {
      connections_.emplace_back().socket =
          connect_to(server.address, thread_index * connection_count + i);
      poller_.add(connections_[i].socket.get(), i);
    }
    poller_.add(timer_.get(), connection_count);
  }

  const LoadCounts& counts() const { return counts_; }

  // Runs the schedule, adds its windows to the counts, and returns whether every frame has its
  // reply. Throws if a reply is wrong or cannot be kept, or if a connection is lost.
  bool run(const Schedule& schedule) {
    schedule_ = schedule;
    first_window_ = counts_.windows.size();
    counts_.windows.resize(first_window_ + schedule.windows);
    if (traffic_.rate != 0) {
      const auto share =
          static_cast<double>(connections_.size()) / static_cast<double>(traffic_.connections);
      arrivals_.emplace(traffic_.rate * share, traffic_.burst, schedule.start).advance(random_);
    }
    for (std::size_t i = 0; !arrivals_ && i < connections_.size(); ++i) send(i, Clock::now());
    for (auto now = Clock::now(); now < schedule.deadline; now = Clock::now()) {
      if (arrivals_) send_due(*arrivals_, now);
      if (now >= schedule.end && pending_.empty()) break;
      for (const epoll_event& event : poller_.wait(10)) handle(event);
    }
    return pending_.empty();
  }

  // The next four functions make this class a Sink of FrameReader.
  static bool has_room() { return true; }
  static bool wants_payload(const Header& /*header*/, std::size_t /*arrived*/) { return true; }
  static void on_broken_stream(const Header& /*header*/, ReplyStatus /*why*/) {
    throw wrong_reply("is no frame");
  }

  void on_frame(const Header& header, ByteView payload) {
    const auto now = Clock::now();
    const auto entry = pending_.extract(header.tag);
    if (!entry) throw wrong_reply("has the tag of no pending request");
    const auto& [connection_index, planned, items] = entry.mapped();
    pending_items_ -= items.size();
    if (header.status == ReplyStatus::ok) {
      count_items(header.count, planned, now);
      if (const auto window = schedule_.window_of(planned)) {
        const std::chrono::duration<float> latency = now - planned;
        counts_.windows[first_window_ + *window].latencies.push_back(latency.count());
        ++counts_.answered;
        counts_.on_gpu += header.backend == Backend::gpu ? 1 : 0;
      }
    } else if (header.status == ReplyStatus::failed) {
      throw std::runtime_error("the server could not compute a batch");
    } else if (header.status != ReplyStatus::busy) {
      throw wrong_reply("has the status " + std::to_string(static_cast<int>(header.status)));
    }
    if (!arrivals_ && now < schedule_.end) send(connection_index, Clock::now());
    // The check comes last, so that a closed loop's next request does not wait for it.
    if (header.status == ReplyStatus::ok) check_or_keep(header, payload, items);
  }

 private:
  struct Message {
    Bytes bytes;
  };

  struct ClientConnection {
    Descriptor socket;
    FrameReader reader;
    Outbox<Message> outbox;
    bool awaits_room = false;
  };

  struct PendingFrame {
    std::size_t connection_index;
    Clock::time_point planned;
    std::vector<std::uint32_t> items;
  };

  // While so many items are unanswered, an open loop's frames are planned, but never sent.
  static constexpr std::size_t max_pending_items = 1 << 20;

  static std::runtime_error wrong_reply(const std::string& how) {
    return std::runtime_error("a reply " + how);
  }

  // Adds a frame's items to the windows. An open loop counts them in the window of their reply. A
  // closed loop spreads them over the time that the frame was under way, since whole replies would
  // fall in step with the windows, and bias a short window.
  void count_items(std::uint32_t items, Clock::time_point sent, Clock::time_point answered) {
    const auto windows = std::span(counts_.windows).subspan(first_window_);
    if (arrivals_ || sent == answered) {
      if (const auto window = schedule_.window_of(answered)) windows[*window].items += items;
      return;
    }
    const double from = schedule_.in_windows(sent);
    const double to = schedule_.in_windows(answered);
    for (auto i = static_cast<std::size_t>(std::max(from, 0.0)); i < windows.size(); ++i) {
      const auto start = static_cast<double>(i);
      if (start >= to) break;
      windows[i].items += items * (std::min(to, start + 1) - std::max(from, start)) / (to - from);
    }
  }

  // Sends the frames of an open loop whose time has come, and sets the timer for the next.
  void send_due(Arrivals& arrivals, Clock::time_point now) {
    for (; arrivals.next() <= now && arrivals.next() < schedule_.end; arrivals.advance(random_)) {
      send(next_connection_++ % connections_.size(), arrivals.next());
    }
    if (arrivals.next() >= schedule_.end) return;
    const std::chrono::nanoseconds next = arrivals.next().time_since_epoch();
    const itimerspec alarm{{}, {next.count() / 1'000'000'000, next.count() % 1'000'000'000}};
    timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &alarm, nullptr);
  }

  void send(std::size_t connection_index, Clock::time_point planned) {
    counts_.planned += schedule_.window_of(planned) ? 1 : 0;
    if (arrivals_ && pending_items_ > max_pending_items) return;
    const std::size_t size = traffic_.requests.size() / traffic_.items;
    Header header{.operation = traffic_.operation, .tag = ++tag_};
    header.count = traffic_.packing;
    header.bytes = traffic_.packing * size;
    PendingFrame pending{connection_index, planned, popularity_.draw(traffic_.packing, random_)};
    Message frame;
    frame.bytes.reserve(sizeof header + header.bytes);
    append_value(frame.bytes, header);
    // Items that are neighbours in the pool are copied together.
    const std::vector<std::uint32_t>& items = pending.items;
    for (std::size_t first = 0, end = 1; first < items.size(); first = end++) {
      while (end < items.size() && items[end] == items[end - 1] + 1) ++end;
      append(frame.bytes,
             ByteView(traffic_.requests).subspan(items[first] * size, (end - first) * size));
    }
    pending_items_ += traffic_.packing;
    pending_.emplace(tag_, std::move(pending));
    connections_[connection_index].outbox.add(std::move(frame));
    flush(connection_index);
  }

  void flush(std::size_t connection_index) {
    ClientConnection& connection = connections_[connection_index];
    if (!connection.outbox.flush(connection.socket))
      throw std::runtime_error("the server has hung up");
    if (const bool more = connection.outbox.waiting_bytes() != 0;
        more != std::exchange(connection.awaits_room, more)) {
      poller_.change(connection.socket.get(), connection_index,
                     more ? EPOLLIN | EPOLLOUT : EPOLLIN);
    }
  }

  void handle(const epoll_event& event) {
    const std::size_t connection_index = event.data.u64;
    if (connection_index == connections_.size()) {
      timer_.clear();
      return;
    }
    if ((event.events & EPOLLOUT) != 0) flush(connection_index);
    if (event.events == EPOLLOUT) return;
    const ssize_t size =
        recv(connections_[connection_index].socket.get(), buffer_.data(), buffer_.size(), 0);
    if (size > 0) {
      connections_[connection_index].reader.feed(ByteView(buffer_).first(size), *this);
    } else if (size == 0 || !would_block()) {
      throw std::runtime_error("the server has hung up");
    }
  }

  void check_or_keep(const Header& header, ByteView payload,
                     const std::vector<std::uint32_t>& items) {
    const std::size_t size = traffic_.reply_bytes;
    if (header.count != items.size() || size * items.size() != payload.size()) {
      throw wrong_reply("has the wrong size");
    }
    if (echoes_) return;
    if (kept_ != nullptr) {
      kept_->add(items, payload);
      return;
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (std::memcmp(&payload[i * size], &traffic_.expected[items[i] * size], size) != 0) {
        throw wrong_reply("to item " + std::to_string(items[i]) + " of " + traffic_.name +
                          " is wrong");
      }
    }
  }

  const Traffic& traffic_;
  const Popularity& popularity_;
  KeptReplies* kept_;
  bool echoes_;
  std::mt19937_64 random_;
  Poller poller_;
  Descriptor timer_{checked(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK), "make a timer")};
  std::deque<ClientConnection> connections_;
  Bytes buffer_ = Bytes(1 << 18);
  Schedule schedule_{};
  std::optional<Arrivals> arrivals_;
  std::unordered_map<std::uint32_t, PendingFrame> pending_;
  LoadCounts counts_;
  std::size_t first_window_ = 0, pending_items_ = 0, next_connection_ = 0;
  std::uint32_t tag_ = 0;
};

}  // namespace gapsbench
