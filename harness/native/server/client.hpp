// One thread of the load generator, with its share of the connections and of the rate.
#pragma once

#include <sys/timerfd.h>

#include <optional>
#include <unordered_map>

#include "server/kept_replies.hpp"
#include "server/traffic.hpp"

namespace gapsbench {

// A warm-up, then equal windows, then a wait for what is still unanswered.
struct Schedule {
  Clock::time_point start, measured, end, deadline;
  std::size_t windows;

  std::optional<std::size_t> window_of(Clock::time_point time) const {
    if (time < measured || time >= end) return std::nullopt;
    return static_cast<std::size_t>((time - measured).count()) * windows / (end - measured).count();
  }

  // In windows since the first began.
  double place_of(Clock::time_point time) const {
    const std::chrono::duration<double> since = time - measured;
    return since / (end - measured) * static_cast<double>(windows);
  }
};

struct Tally {
  struct Window {
    double items = 0;
    std::vector<float> latencies;  // Of the frames that were planned in it.
  };

  std::vector<Window> windows;
  std::size_t planned = 0, answered = 0, on_gpu = 0;  // Frames that were planned in any window.
};

class Client {
 public:
  // `kept` is null if the traffic has its expected replies.
  Client(const Traffic& traffic, const Popularity& popularity, KeptReplies* kept,
         const addrinfo& server, std::size_t connections, std::size_t number)
      : traffic_(traffic), popularity_(popularity), kept_(kept), chance_(traffic.seed + number) {
    for (std::size_t i = 0; i < connections; ++i) {
      links_.emplace_back().socket = connect_to(server);
      poller_.add(links_[i].socket.get(), i);
    }
    poller_.add(timer_.get(), connections);
  }

  const Tally& tally() const { return tally_; }

  // Adds the schedule's windows to the tally, and returns whether all frames have their replies.
  // It throws if a reply is wrong or cannot be kept, or a connection is lost.
  bool run(const Schedule& schedule) {
    schedule_ = schedule;
    first_window_ = tally_.windows.size();
    tally_.windows.resize(first_window_ + schedule.windows);
    if (traffic_.rate != 0) {
      const auto share =
          static_cast<double>(links_.size()) / static_cast<double>(traffic_.connections);
      arrivals_.emplace(traffic_.rate * share, traffic_.burst, schedule.start).advance(chance_);
    }
    for (std::size_t i = 0; !arrivals_ && i < links_.size(); ++i) send(i, Clock::now());
    for (auto now = Clock::now(); now < schedule.deadline; now = Clock::now()) {
      if (arrivals_) send_due(*arrivals_, now);
      if (now >= schedule.end && pending_.empty()) break;
      for (const epoll_event& event : poller_.wait(10)) handle(event);
    }
    return pending_.empty();
  }

  // These four are for FrameReader.
  static bool has_room() { return true; }
  static bool wants(const Header& /*header*/, std::size_t /*arrived*/) { return true; }
  static void broken(const Header& /*header*/, Verdict /*why*/) { throw wrong("is no frame"); }

  void take(const Header& header, ByteView payload) {
    const auto now = Clock::now();
    const auto entry = pending_.extract(header.tag);
    if (!entry) throw wrong("has a tag that waits for none");
    const auto& [link, planned, items] = entry.mapped();
    pending_items_ -= items.size();
    if (header.verdict == Verdict::ok) {
      credit(header.count, planned, now);
      if (const auto window = schedule_.window_of(planned)) {
        const std::chrono::duration<float> latency = now - planned;
        tally_.windows[first_window_ + *window].latencies.push_back(latency.count());
        ++tally_.answered;
        tally_.on_gpu += header.side == Side::gpu ? 1 : 0;
      }
    } else if (header.verdict == Verdict::failed) {
      throw std::runtime_error("the server could not compute a batch");
    } else if (header.verdict != Verdict::busy) {
      throw wrong("has the status " + std::to_string(static_cast<int>(header.verdict)));
    }
    if (!arrivals_ && now < schedule_.end) send(link, Clock::now());
    // This comes last, so that a closed loop's next request does not wait for it.
    if (header.verdict == Verdict::ok) check_or_keep(header, payload, items);
  }

 private:
  struct Message {
    Bytes bytes;
  };

  struct Link {
    Descriptor socket;
    FrameReader reader;
    Outbox<Message> outbox;
    bool writing = false;
  };

  struct Pending {
    std::size_t link;
    Clock::time_point planned;
    std::vector<std::uint32_t> items;
  };

  // An open loop's frames past this backlog are planned, but never sent.
  static constexpr std::size_t most_pending_items = 1 << 20;

  static std::runtime_error wrong(const std::string& how) {
    return std::runtime_error("a reply " + how);
  }

  // An open loop counts a frame when it is answered. A closed one spreads it over the time that it
  // was under way: whole replies would fall in step with the windows, and bias a short one.
  void credit(std::uint32_t items, Clock::time_point sent, Clock::time_point answered) {
    const auto windows = std::span(tally_.windows).subspan(first_window_);
    if (arrivals_ || sent == answered) {
      if (const auto window = schedule_.window_of(answered)) windows[*window].items += items;
      return;
    }
    const double from = schedule_.place_of(sent);
    const double to = schedule_.place_of(answered);
    for (auto i = static_cast<std::size_t>(std::max(from, 0.0)); i < windows.size(); ++i) {
      const auto start = static_cast<double>(i);
      if (start >= to) break;
      windows[i].items += items * (std::min(to, start + 1) - std::max(from, start)) / (to - from);
    }
  }

  void send_due(Arrivals& arrivals, Clock::time_point now) {
    for (; arrivals.next() <= now && arrivals.next() < schedule_.end; arrivals.advance(chance_)) {
      send(turn_++ % links_.size(), arrivals.next());
    }
    if (arrivals.next() >= schedule_.end) return;
    const std::chrono::nanoseconds next = arrivals.next().time_since_epoch();
    const itimerspec alarm{{}, {next.count() / 1'000'000'000, next.count() % 1'000'000'000}};
    timerfd_settime(timer_.get(), TFD_TIMER_ABSTIME, &alarm, nullptr);
  }

  void send(std::size_t link, Clock::time_point planned) {
    tally_.planned += schedule_.window_of(planned) ? 1 : 0;
    if (arrivals_ && pending_items_ > most_pending_items) return;
    const std::size_t size = traffic_.requests.size() / traffic_.items;
    Header header{.operation = traffic_.operation, .tag = ++tag_};
    header.count = traffic_.packing;
    header.bytes = traffic_.packing * size;
    Pending pending{link, planned, popularity_.draw(traffic_.packing, chance_)};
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
    links_[link].outbox.add(std::move(frame));
    flush(link);
  }

  void flush(std::size_t number) {
    Link& link = links_[number];
    if (!link.outbox.flush(link.socket)) throw std::runtime_error("the server has hung up");
    if (const bool more = link.outbox.waiting_bytes() != 0;
        more != std::exchange(link.writing, more)) {
      poller_.change(link.socket.get(), number, more ? EPOLLIN | EPOLLOUT : EPOLLIN);
    }
  }

  void handle(const epoll_event& event) {
    const std::size_t number = event.data.u64;
    if (number == links_.size()) {
      timer_.clear();
      return;
    }
    if ((event.events & EPOLLOUT) != 0) flush(number);
    if (event.events == EPOLLOUT) return;
    const ssize_t size = recv(links_[number].socket.get(), buffer_.data(), buffer_.size(), 0);
    if (size > 0) {
      links_[number].reader.feed(ByteView(buffer_).first(size), *this);
    } else if (size == 0 || !would_block()) {
      throw std::runtime_error("the server has hung up");
    }
  }

  void check_or_keep(const Header& header, ByteView payload,
                     const std::vector<std::uint32_t>& items) {
    const std::size_t size = traffic_.reply_bytes;
    if (header.count != items.size() || size * items.size() != payload.size()) {
      throw wrong("has the wrong size");
    }
    if (kept_ != nullptr) {
      kept_->add(items, payload);
      return;
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (std::memcmp(&payload[i * size], &traffic_.expected[items[i] * size], size) != 0) {
        throw wrong("to item " + std::to_string(items[i]) + " is wrong");
      }
    }
  }

  const Traffic& traffic_;
  const Popularity& popularity_;
  KeptReplies* kept_;
  std::mt19937_64 chance_;
  Poller poller_;
  Descriptor timer_{checked(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK), "make a timer")};
  std::deque<Link> links_;
  Bytes buffer_ = Bytes(1 << 18);
  Schedule schedule_{};
  std::optional<Arrivals> arrivals_;
  std::unordered_map<std::uint32_t, Pending> pending_;
  Tally tally_;
  std::size_t first_window_ = 0, pending_items_ = 0, turn_ = 0;
  std::uint32_t tag_ = 0;
};

}  // namespace gapsbench
