// A network thread, which reads and writes its share of the connections: type I in Guess.
#pragma once

#include <iostream>
#include <thread>
#include <unordered_map>

#include "server/connection.hpp"

namespace gapsbench {

class NetworkThread {
 public:
  explicit NetworkThread(const Desk& desk) : desk_(desk) {
    poller_.add(mailbox_.descriptor(), mail_id);
    thread_ = std::jthread([this] { run(); });
  }

  NetworkThread(const NetworkThread&) = delete;
  NetworkThread& operator=(const NetworkThread&) = delete;
  ~NetworkThread() { stop(); }

  void adopt(Guest guest) {
    mailbox_.post([&](Mailbox::Mail& mail) { mail.guests.push_back(std::move(guest)); });
  }

  // It first answers the requests that it has accepted.
  void stop() {
    mailbox_.post([](Mailbox::Mail& mail) { mail.stop = true; });
  }

  void join() { thread_.join(); }

 private:
  static constexpr std::uint64_t mail_id = 0;
  static constexpr std::chrono::milliseconds round{100};

  void run() {
    Clock::time_point next_round;
    while (!stopping_ || !connections_.empty()) {
      for (const epoll_event& event : poller_.wait(round.count())) {
        if (event.data.u64 == mail_id) read_mail();
        with(event.data.u64, [&](Connection& own) { own.handle(event.events, buffer_); });
      }
      if (const auto now = Clock::now(); now >= next_round) {
        next_round = now + round;
        for (auto next = connections_.begin(); next != connections_.end();) {
          next = next->second.is_stalled(now) ? connections_.erase(next) : std::next(next);
        }
      }
    }
  }

  void read_mail() {
    Mailbox::Mail mail = mailbox_.collect();
    // NOLINTNEXTLINE(misc-const-correctness): it is moved from.
    for (Guest& guest : mail.guests) {
      poller_.add(guest.socket.get(), ++last_id_);
      connections_.try_emplace(last_id_, std::move(guest), last_id_, desk_, mailbox_);
    }
    for (Job& job : mail.answered) {
      with(job.connection, [&](Connection& own) {
        own.deliver(std::move(job));
        own.flush();
      });
    }
    if (!mail.stop || std::exchange(stopping_, true)) return;
    std::vector<std::uint64_t> ids;
    ids.reserve(connections_.size());
    for (const auto& entry : connections_) ids.push_back(entry.first);
    for (const std::uint64_t id : ids) {
      with(id, [](Connection& own) {
        own.close();
        own.flush();
      });
    }
  }

  // Unless that connection has gone. If the host has no memory for it, it alone is dropped.
  template <class Action>
  void with(std::uint64_t id, const Action& action) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) return;
    try {
      action(found->second);
      if (!found->second.is_over()) {
        found->second.watch(poller_);
        return;
      }
    } catch (const std::exception& failure) {
      std::cerr << "a connection failed: " << failure.what() << '\n';
    }
    connections_.erase(found);
  }

  const Desk& desk_;
  Mailbox mailbox_;
  Poller poller_;
  Bytes buffer_ = Bytes(1 << 16);
  std::unordered_map<std::uint64_t, Connection> connections_;
  std::uint64_t last_id_ = mail_id;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace gapsbench
