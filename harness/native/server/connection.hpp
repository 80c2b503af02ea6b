// One client, as its network thread sees it. Whatever it does, it holds a bounded amount of memory,
// and only for a bounded time while it makes no progress.
#pragma once

#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "server/dispatcher.hpp"

namespace gapsbench {

// What all connections share.
struct Desk {
  std::span<const Offered> offered;
  Dispatcher& dispatcher;
  Budget& budget;
  Bytes public_keys;
  Clock::duration patience;
};

class Connection {
 public:
  // With so many bytes of unanswered requests and unsent replies, it is read no further.
  static constexpr std::size_t window = 1 << 18;

  Connection(Guest guest, std::uint64_t id, const Desk& desk, Mailbox& home)
      : socket_(std::move(guest.socket)),
        seat_(std::move(guest.seat)),
        id_(id),
        desk_(desk),
        home_(home) {}

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { seat_->abandoned = true; }

  void watch(const Poller& poller) {
    const std::uint32_t events = (reads() ? EPOLLIN : 0U) | (owes_room() ? EPOLLOUT : 0U);
    if (std::exchange(watched_, events) != events) poller.change(socket_.get(), id_, events);
  }

  bool is_over() const { return lost_ || (ended_ && held() == 0); }

  // Whether the client has owed us something for too long: the rest of a frame, room for a reply,
  // or its goodbye.
  bool is_stalled(Clock::time_point now) {
    // A socket says that it has room only when much of its buffer is free.
    int unsent = 0;
    if ((owes_room() || said_goodbye_) && ioctl(socket_.get(), SIOCOUTQ, &unsent) == 0 &&
        unsent < std::exchange(unsent_, unsent)) {
      progress_ = now;
    }
    const bool owes_a_frame = reader_.inside_a_frame() && !closing_ && reads();
    return (owes_a_frame || owes_room() || said_goodbye_) && now - progress_ > desk_.patience;
  }

  void handle(std::uint32_t events, std::span<std::byte> buffer) {
    if ((events & EPOLLIN) != 0 && reads()) {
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
    send();
    while (!lost_ && !closing_ && !postponed_.empty() && has_room()) {
      parse(std::exchange(postponed_, {}));
      send();
    }
    if (closing_ && held() == 0 && !std::exchange(said_goodbye_, true)) {
      shutdown(socket_.get(), SHUT_WR);
      progress_ = Clock::now();
    }
  }

  // These four are for FrameReader.
  bool has_room() const { return held() < window; }

  // Memory is counted as it arrives, and a trickle is no progress.
  bool wants(const Header& header, std::size_t arrived) {
    if (arrived / stride != std::exchange(arrived_, arrived) / stride) advance();
    arriving_.reset();
    arriving_ = desk_.budget.lease(arrived);
    if (!arriving_) refuse(header, no_room_for(header.bytes));
    return arriving_ != nullptr;
  }

  void take(const Header& header, ByteView payload) {
    advance();
    arrived_ = 0;
    arriving_.reset();
    const auto offered = std::ranges::find(desk_.offered, header.operation, &Offered::code);
    if (header.verdict != Verdict::ok || header.side != Side::cpu) {
      refuse(header, Verdict::invalid);
    } else if (header.operation == keys_code) {
      tell(header, desk_.public_keys);
    } else if (header.operation == counters_code) {
      tell(header, counters());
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
  static constexpr std::size_t stride = 1 << 16;

  bool reads() const { return !ended_ && (closing_ || (has_room() && postponed_.empty())); }
  bool owes_room() const { return outbox_.waiting_bytes() != 0; }
  std::size_t held() const { return unanswered_ + outbox_.waiting_bytes(); }

  Verdict no_room_for(std::size_t bytes) const {
    return bytes > desk_.budget.limit() ? Verdict::too_large : Verdict::busy;
  }

  void receive(std::span<std::byte> buffer) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size < 0) lost_ = !would_block();
    if (size == 0) ended_ = true;
    if (size <= 0 || closing_) return;
    parse(buffer.first(size));
  }

  void parse(ByteView bytes) {
    if (!reader_.inside_a_frame()) advance();
    const ByteView rest = reader_.feed(bytes, *this);
    postponed_.assign(rest.begin(), rest.end());
  }

  void send() {
    const std::size_t before = outbox_.waiting_bytes();
    lost_ = lost_ || !outbox_.flush(socket_);
    if (outbox_.waiting_bytes() < before) progress_ = Clock::now();
  }

  // While a reply waits, only taking it counts.
  void advance() {
    if (!owes_room()) progress_ = Clock::now();
  }

  static std::size_t output_bytes(const Operation& operation, const Job& job) {
    if (operation.record_sizes == nullptr) return job.header.count * (operation.sizes.output + 4);
    std::size_t total = 0;
    for (std::size_t at = 0; at < job.bytes.size();) {
      const RecordOffsets size = operation.record_sizes(&job.bytes[at]);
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
    job.seat = seat_;
    job.home = &home_;
    job.connection = id_;
    const std::size_t reply_bytes = output_bytes(offered.any(), job);
    if (reply_bytes > max_frame_bytes) return Verdict::too_large;
    const std::size_t cost = job.cost = sizeof job + job.bytes.capacity() + reply_bytes;
    job.lease = desk_.budget.lease(cost);
    if (!job.lease) return no_room_for(cost);
    if (!desk_.dispatcher.offer(job)) return Verdict::busy;
    unanswered_ += cost;
    return Verdict::ok;
  }

  Bytes counters() const {
    Bytes all;
    for (const Offered& one : desk_.offered) {
      const std::uint64_t hits = one.counters->cache_hits;  // First, so never past the items.
      const std::uint64_t row[] = {one.code, one.counters->items, hits, one.any().sizes.cache};
      append_value(all, row);
    }
    return all;
  }

  void tell(Header header, ByteView payload) {
    if (header.count != 0 || header.bytes != 0) {
      refuse(header, Verdict::invalid);
      return;
    }
    header.bytes = payload.size();
    reply(header, payload);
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
    advance();
    outbox_.add({std::move(job.bytes), std::move(job.lease)});
  }

  Descriptor socket_;
  std::shared_ptr<Seat> seat_;
  std::uint64_t id_;
  const Desk& desk_;
  Mailbox& home_;
  FrameReader reader_;
  Bytes postponed_;  // Read, but past the window.
  Budget::Lease arriving_;
  Outbox<Reply> outbox_;
  std::size_t unanswered_ = 0, arrived_ = 0;
  int unsent_ = 0;
  std::uint32_t watched_ = EPOLLIN;
  Clock::time_point progress_ = Clock::now();
  bool closing_ = false, said_goodbye_ = false;
  bool ended_ = false;  // The client sends no more, and may still wait for replies.
  bool lost_ = false;
};

}  // namespace gapsbench
