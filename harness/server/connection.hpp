// One client, as its network thread sees it. Whatever it does, it holds a bounded amount of memory,
// and only for a bounded time while it makes no progress.
#pragma once

#include "server/dispatcher.hpp"

namespace gapsbench {

// What all connections share.
struct Desk {
  std::span<const Offered> offered;
  Dispatcher& dispatcher;
  Budget& budget;
  Bytes public_keys;  // The reply to operation 0.
  Clock::duration patience;
};

class Connection {
 public:
  // With so many bytes of unanswered requests and unsent replies, it is read no further.
  static constexpr std::size_t window = 1 << 18;

  Connection(Descriptor socket, std::uint64_t id, const Desk& desk, Mailbox& home)
      : socket_(std::move(socket)), id_(id), desk_(desk), home_(home) {}

  int descriptor() const { return socket_.get(); }

  // What to poll for.
  std::uint32_t events() const {
    const bool reads = !ended_ && (closing_ || held() < window);
    return (reads ? EPOLLIN : 0U) | (outbox_.waiting_bytes() != 0 ? EPOLLOUT : 0U);
  }

  bool is_over() const { return lost_ || (ended_ && held() == 0); }

  // Whether the client has owed us something for too long: the rest of a frame, room for a reply,
  // or its goodbye.
  bool is_stalled(Clock::time_point now) const {
    const bool owes_a_frame = reader_.inside_a_frame() && !closing_ && (events() & EPOLLIN) != 0;
    const bool owes = owes_a_frame || outbox_.waiting_bytes() != 0 || said_goodbye_;
    return owes && now - progress_ > desk_.patience;
  }

  void handle(std::uint32_t events, std::span<std::byte> buffer) {
    if ((events & EPOLLIN) != 0) {
      receive(buffer);
    } else if ((events & (EPOLLERR | EPOLLHUP)) != 0) {
      lost_ = true;
    }
    flush();
  }

  void deliver(Job job) {
    unanswered_ -= job.cost;
    queue(std::move(job));
  }

  // It takes no more requests, and ends when those that it has are answered.
  void close() { closing_ = true; }

  // Closing a socket with unread bytes would reset it, and could destroy replies on their way. So
  // we end our direction, and drop what comes until the client ends its own.
  void flush() {
    const std::size_t before = outbox_.waiting_bytes();
    lost_ = lost_ || !outbox_.flush(socket_);
    if (outbox_.waiting_bytes() < before) progress_ = Clock::now();
    if (closing_ && held() == 0 && !std::exchange(said_goodbye_, true)) {
      shutdown(socket_.get(), SHUT_WR);
      progress_ = Clock::now();
    }
  }

  // These three are for FrameReader.
  bool wants(const Header& header) {
    arriving_ = desk_.budget.lease(header.bytes);
    if (!arriving_) refuse(header, no_room_for(header.bytes));
    return arriving_ != nullptr;
  }

  void take(const Header& header, ByteView payload) {
    arriving_.reset();
    const auto offered = std::ranges::find(desk_.offered, header.operation, &Offered::code);
    if (header.verdict != Verdict::ok || header.side != Side::cpu) {
      refuse(header, Verdict::invalid);
    } else if (header.operation == 0) {
      tell_keys(header);
    } else if (offered == desk_.offered.end()) {
      refuse(header, Verdict::not_served);
    } else if (const Verdict why = submit(header, payload, *offered); why != Verdict::ok) {
      refuse(header, why);
    }
  }

  void broken(const Header& header, Verdict why) {
    refuse(header, why);
    close();
  }

 private:
  std::size_t held() const { return unanswered_ + outbox_.waiting_bytes(); }

  Verdict no_room_for(std::size_t bytes) const {
    return bytes > desk_.budget.limit() ? Verdict::too_large : Verdict::busy;
  }

  void receive(std::span<std::byte> buffer) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size < 0) lost_ = !would_block();
    if (size == 0) ended_ = true;
    if (size <= 0 || closing_) return;
    if (outbox_.waiting_bytes() == 0) progress_ = Clock::now();
    reader_.feed(buffer.first(size), *this);
  }

  static std::size_t output_bytes(const Operation& operation, const Job& job) {
    if (operation.measure == nullptr) return job.header.count * (operation.sizes.output + 4);
    std::size_t total = 0;
    for (std::size_t at = 0; at < job.bytes.size();) {
      const Place size = operation.measure(&job.bytes[at]);
      at += size.input * record_step;
      total += size.output * record_step;
    }
    return total;
  }

  Verdict submit(const Header& header, ByteView payload, const Offered& offered) {
    auto records = offered.request.records(payload, header.count);
    if (!records || header.count == 0) return Verdict::invalid;
    Job job;
    job.header = header;
    job.offered = &offered - desk_.offered.data();
    job.bytes = std::move(*records);
    job.home = &home_;
    job.connection = id_;
    const std::size_t reply_bytes = output_bytes(offered.any(), job);
    if (reply_bytes > max_frame_bytes) return Verdict::too_large;
    const std::size_t cost = job.cost = sizeof job + job.bytes.capacity() + reply_bytes;
    // One read can bring many short frames that ask for long replies.
    job.lease = held() < 4 * window ? desk_.budget.lease(cost) : nullptr;
    if (!job.lease) return no_room_for(cost);
    if (!desk_.dispatcher.offer(job)) return Verdict::busy;
    unanswered_ += cost;
    return Verdict::ok;
  }

  void tell_keys(Header header) {
    if (header.count != 0 || header.bytes != 0) {
      refuse(header, Verdict::invalid);
      return;
    }
    header.bytes = desk_.public_keys.size();
    reply(header, desk_.public_keys);
  }

  void refuse(const Header& header, Verdict why) { reply(header.refused(why), {}); }

  void reply(const Header& header, ByteView payload) {
    Job job;
    append_value(job.bytes, header);
    append(job.bytes, payload);
    queue(std::move(job));
  }

  // A reply keeps its lease until it is sent.
  struct Reply {
    Bytes bytes;
    Budget::Lease lease;
  };

  void queue(Job job) {
    if (outbox_.waiting_bytes() == 0) progress_ = Clock::now();
    outbox_.add({std::move(job.bytes), std::move(job.lease)});
  }

  Descriptor socket_;
  std::uint64_t id_;
  const Desk& desk_;
  Mailbox& home_;
  FrameReader reader_;
  Budget::Lease arriving_;
  Outbox<Reply> outbox_;
  std::size_t unanswered_ = 0;
  Clock::time_point progress_ = Clock::now();
  bool closing_ = false, said_goodbye_ = false;
  bool ended_ = false;  // The client sends no more, and may still wait for replies.
  bool lost_ = false;
};

}  // namespace gapsbench
