// A network thread, which reads and writes its share of the connections: type I in Guess.
#pragma once

#include <thread>
#include <unordered_map>

#include "server/connection.hpp"

namespace gapsbench {

class NetworkThread {
 public:
  // It counts `open` down for each connection that ends.
  NetworkThread(const Desk& desk, std::atomic<std::size_t>& open) : desk_(desk), open_(open) {
    poller_.add(mailbox_.descriptor(), mail_id);
    thread_ = std::jthread([this] { run(); });
  }

  NetworkThread(const NetworkThread&) = delete;
  NetworkThread& operator=(const NetworkThread&) = delete;
  ~NetworkThread() { stop(); }

  void adopt(Descriptor socket) {
    mailbox_.post([&](Mailbox::Mail& mail) { mail.sockets.push_back(std::move(socket)); });
  }

  // It first answers the requests that it has accepted.
  void stop() {
    mailbox_.post([](Mailbox::Mail& mail) { mail.stop = true; });
  }

  void join() { thread_.join(); }

 private:
  struct Watched {
    Connection connection;
    std::uint32_t events = EPOLLIN;
  };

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
        open_ -= std::erase_if(connections_, [&](const auto& entry) {
          return entry.second.connection.is_stalled(now);
        });
      }
    }
  }

  void read_mail() {
    Mailbox::Mail mail = mailbox_.collect();
    for (Descriptor& socket : mail.sockets) {
      poller_.add(socket.get(), ++last_id_);
      connections_.emplace(last_id_, Watched{{std::move(socket), last_id_, desk_, mailbox_}});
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

  // Unless that connection has gone.
  template <class Action>
  void with(std::uint64_t id, const Action& action) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) return;
    auto& [connection, events] = found->second;
    action(connection);
    if (connection.is_over()) {
      connections_.erase(found);
      --open_;
    } else if (connection.events() != events) {
      events = connection.events();
      poller_.change(connection.descriptor(), id, events);
    }
  }

  const Desk& desk_;
  std::atomic<std::size_t>& open_;
  Mailbox mailbox_;
  Poller poller_;
  Bytes buffer_ = Bytes(1 << 16);
  std::unordered_map<std::uint64_t, Watched> connections_;
  std::uint64_t last_id_ = mail_id;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace gapsbench
