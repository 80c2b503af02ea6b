// The class of a network thread, which reads and writes its share of the connections. Guess calls
// this a thread of type I.
#pragma once

#include <iostream>
#include <thread>
#include <unordered_map>

#include "server/connection.hpp"

namespace gapsbench {

class NetworkThread {
 public:
  explicit NetworkThread(const ServerContext& context) : context_(context) {
    poller_.add(mailbox_.descriptor(), mail_id, EPOLLIN | EPOLLET);
    thread_ = std::jthread([this] { run(); });
  }

  NetworkThread(const NetworkThread&) = delete;
  NetworkThread& operator=(const NetworkThread&) = delete;
  ~NetworkThread() { stop(); }

  void adopt(NewConnection accepted) {
    mailbox_.post(
        [&](Mailbox::Mail& mail) { mail.new_connections.push_back(std::move(accepted)); });
  }

  // Asks the thread to end, once it has answered the requests that it has accepted.
  void stop() {
    mailbox_.post([](Mailbox::Mail& mail) { mail.stop = true; });
  }

  void join() { thread_.join(); }

 private:
  static constexpr std::uint64_t mail_id = 0;
  static constexpr std::chrono::milliseconds stall_check_period{100};

  void run() {
    Clock::time_point next_stall_check;
    while (!stopping_ || !connections_.empty()) {
      for (const epoll_event& event : poller_.wait(stall_check_period.count())) {
        if (event.data.u64 == mail_id) read_mail();
        with_connection(event.data.u64,
                        [&](Connection& connection) { connection.handle(event.events, buffer_); });
      }
      dispatch();
      if (const auto now = Clock::now(); now >= next_stall_check) {
        next_stall_check = now + stall_check_period;
        for (auto next = connections_.begin(); next != connections_.end();) {
          next = next->second.is_stalled(now) ? connections_.erase(next) : std::next(next);
        }
      }
    }
  }

  // Hands this round's requests to the dispatcher. Refusing one can make its connection read more.
  void dispatch() {
    while (!submitted_.empty()) {
      context_.dispatcher.push(submitted_);
      if (submitted_.empty()) return;
      for (const Job& job : std::exchange(submitted_, {})) {
        with_connection(job.connection, [&](Connection& connection) {
          connection.refuse_as_busy(job);
          connection.flush();
        });
      }
    }
  }

  void read_mail() {
    Mailbox::Mail mail = mailbox_.collect();
    // NOLINTNEXTLINE(misc-const-correctness): it is moved from.
    for (NewConnection& accepted : mail.new_connections) {
      poller_.add(accepted.socket.get(), ++last_id_);
      connections_.try_emplace(last_id_, std::move(accepted), last_id_, context_, mailbox_,
                               submitted_);
    }
    for (Job& job : mail.answered) {
      with_connection(job.connection, [&](Connection& connection) {
        connection.deliver(std::move(job));
        connection.flush();
      });
    }
    if (!mail.stop || std::exchange(stopping_, true)) return;
    std::vector<std::uint64_t> ids;
    ids.reserve(connections_.size());
    for (const auto& entry : connections_) ids.push_back(entry.first);
    for (const std::uint64_t id : ids) {
      with_connection(id, [](Connection& connection) {
        connection.close();
        connection.flush();
      });
    }
  }

  // Calls action(connection), unless the connection has gone, and then drops the connection if it
  // is over. If the action throws, as when the host has no memory, only this connection is dropped.
  template <class Action>
  void with_connection(std::uint64_t id, const Action& action) {
    const auto found = connections_.find(id);
    if (found == connections_.end()) return;
    try {
      action(found->second);
      if (!found->second.is_over()) {
        found->second.update_poller(poller_);
        return;
      }
    } catch (const std::exception& failure) {
      std::cerr << "a connection failed: " << failure.what() << '\n';
      wipe_buffer(buffer_);
    }
    connections_.erase(found);
  }

  const ServerContext& context_;
  Mailbox mailbox_;
  Poller poller_;
  Bytes buffer_ = Bytes(1 << 16);
  std::unordered_map<std::uint64_t, Connection> connections_;
  std::vector<Job> submitted_;  // The requests that have been read in this round.
  std::uint64_t last_id_ = mail_id;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace gapsbench
