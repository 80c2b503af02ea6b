// The class that serves one client's connection within a network thread. Whatever the client does,
// its connection holds a bounded amount of memory, and only for a bounded time without progress.
#pragma once

#include <linux/sockios.h>
#include <sys/ioctl.h>

#include "server/dispatcher.hpp"
#include "server/mailbox.hpp"
#include "server/wiping.hpp"

namespace gapsbench {

// What all connections share.
struct ServerContext {
  std::span<const ServedOperation> operations;
  Dispatcher& dispatcher;
  MemoryBudget& budget;
  Bytes public_keys;
  Clock::duration patience;  // How long a client may stall before it is dropped.
};

class Connection {
 public:
  // A connection that holds so many bytes of unanswered requests and unsent replies is not read.
  static constexpr std::size_t max_held_bytes = 1 << 18;

  // The connection adds its requests to `submitted`. Each must come back to `deliver` or
  // `refuse_as_busy`.
  Connection(NewConnection accepted, std::uint64_t id, const ServerContext& context,
             Mailbox& mailbox, std::vector<Job>& submitted)
      : socket_(std::move(accepted.socket)),
        connection_slot_(std::move(accepted.connection_slot)),
        id_(id),
        context_(context),
        mailbox_(mailbox),
        submitted_(submitted) {}

  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { connection_slot_->abandoned = true; }

  // Makes the poller report the events that this connection now waits for.
  void update_poller(const Poller& poller) {
    const std::uint32_t events =
        (can_read() ? EPOLLIN : 0U) | (has_unsent_replies() ? EPOLLOUT : 0U);
    if (std::exchange(watched_events_, events) != events) poller.change(socket_.get(), id_, events);
  }

  bool is_over() const { return lost_ || (client_ended_ && held_bytes() == 0); }

  // Whether the client has kept us waiting for too long: for the rest of a frame, for room to send
  // a reply, or for the end of its stream.
  bool is_stalled(Clock::time_point now) {
    // A socket reports room only when much of its buffer is free. So that a slow reader is not
    // dropped, any fall in the socket's unsent bytes counts as progress too.
    int unsent = 0;
    if ((has_unsent_replies() || has_shut_down_) && ioctl(socket_.get(), SIOCOUTQ, &unsent) == 0 &&
        unsent < std::exchange(unsent_, unsent)) {
      last_progress_ = now;
    }
    const bool awaits_rest_of_frame = reader_.inside_a_frame() && !closing_ && can_read();
    return (awaits_rest_of_frame || has_unsent_replies() || has_shut_down_) &&
           now - last_progress_ > context_.patience;
  }

  // Handles the poller's events. `buffer` is scratch space for reading.
  void handle(std::uint32_t events, std::span<std::byte> buffer) {
    if ((events & EPOLLIN) != 0 && can_read()) {
      receive(buffer);
    } else if ((events & (EPOLLERR | EPOLLHUP)) != 0) {
      lost_ = true;
    }
    flush();
  }

  // Queues the reply of a job that a worker has answered.
  void deliver(Job job) {
    unanswered_bytes_ -= job.cost;
    queue(std::move(job));
  }

  // Answers a job whose queue is full.
  void refuse_as_busy(const Job& job) {
    unanswered_bytes_ -= job.cost;
    refuse(job.header, ReplyStatus::busy);
  }

  // Takes no more requests. The connection ends when those that it has accepted are answered.
  void close() { closing_ = true; }

  // Sends what the socket has room for, parses postponed bytes, and shuts down if that is due.
  // Closing a socket with unread bytes would reset it, and could destroy replies on their way. So
  // we end only our direction, and drop what comes until the client ends its own.
  void flush() {
    send();
    while (!lost_ && !closing_ && !postponed_.empty() && has_room()) {
      parse(std::exchange(postponed_, {}));
      send();
    }
    if (closing_ && held_bytes() == 0 && !std::exchange(has_shut_down_, true)) {
      shutdown(socket_.get(), SHUT_WR);
      last_progress_ = Clock::now();
    }
  }

  // The next four functions make this class a Sink of FrameReader.
  bool has_room() const { return held_bytes() < max_held_bytes; }

  // A payload's memory is reserved as its bytes arrive. Only another `progress_bytes` count as
  // progress, so that a client cannot hold the memory by sending a trickle.
  bool wants_payload(const Header& header, std::size_t arrived) {
    if (arrived / progress_bytes != std::exchange(arrived_bytes_, arrived) / progress_bytes)
      note_progress();
    arriving_reservation_.reset();
    arriving_reservation_ = context_.budget.reserve(arrived);
    if (!arriving_reservation_) refuse(header, status_without_room(header.bytes));
    return arriving_reservation_ != nullptr;
  }

  void on_frame(const Header& header, ByteView payload) {
    note_progress();
    arrived_bytes_ = 0;
    arriving_reservation_.reset();
    const auto served =
        std::ranges::find(context_.operations, header.operation, &ServedOperation::code);
    if (header.status != ReplyStatus::ok || header.backend != Backend::cpu) {
      refuse(header, ReplyStatus::invalid);
    } else if (header.operation == keys_code) {
      answer_query(header, context_.public_keys);
    } else if (header.operation == counters_code) {
      answer_query(header, counters());
    } else if (served == context_.operations.end()) {
      refuse(header, ReplyStatus::not_served);
    } else if (const ReplyStatus why = submit(header, payload, *served); why != ReplyStatus::ok) {
      refuse(header, why);
    }
  }

  void on_broken_stream(const Header& header, ReplyStatus why) {
    refuse(header, why);
    close();
  }

 private:
  static constexpr std::size_t progress_bytes = 1 << 16;

  bool can_read() const {
    return !client_ended_ && (closing_ || (has_room() && postponed_.empty()));
  }
  bool has_unsent_replies() const { return outbox_.waiting_bytes() != 0; }
  std::size_t held_bytes() const { return unanswered_bytes_ + outbox_.waiting_bytes(); }

  ReplyStatus status_without_room(std::size_t bytes) const {
    return bytes > context_.budget.limit() ? ReplyStatus::too_large : ReplyStatus::busy;
  }

  void receive(std::span<std::byte> buffer) {
    const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
    if (size < 0) lost_ = !would_block();
    if (size == 0) client_ended_ = true;
    if (size <= 0) return;
    if (!closing_) parse(buffer.first(size));
    wipe_buffer(buffer.first(size));
  }

  void parse(ByteView bytes) {
    if (!reader_.inside_a_frame()) note_progress();
    const ByteView rest = reader_.feed(bytes, *this);
    postponed_.assign(rest.begin(), rest.end());
  }

  void send() {
    const std::size_t before = outbox_.waiting_bytes();
    lost_ = lost_ || !outbox_.flush(socket_);
    if (outbox_.waiting_bytes() < before) last_progress_ = Clock::now();
  }

  // Notes progress, unless a reply is unsent: then the client makes progress only by reading.
  void note_progress() {
    if (!has_unsent_replies()) last_progress_ = Clock::now();
  }

  // An upper bound on the bytes of a job's reply items.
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

  // Checks a request and makes it a job. Any status but ok says why that failed.
  ReplyStatus submit(const Header& header, ByteView payload, const ServedOperation& served) {
    auto records = served.request.records(payload, header.count);
    if (!records || header.count == 0) return ReplyStatus::invalid;
    Job job;
    job.header = header;
    job.operation = &served - context_.operations.data();
    job.bytes = std::move(*records);
    job.connection_slot = connection_slot_;
    job.mailbox = &mailbox_;
    job.connection = id_;
    const std::size_t reply_bytes = output_bytes(served.any(), job);
    if (reply_bytes > max_frame_bytes) return ReplyStatus::too_large;
    const std::size_t cost = job.cost = sizeof job + job.bytes.capacity() + reply_bytes;
    job.reservation = context_.budget.reserve(cost);
    if (!job.reservation) return status_without_room(cost);
    submitted_.push_back(std::move(job));
    unanswered_bytes_ += cost;
    return ReplyStatus::ok;
  }

  // The payload that answers counters_code.
  Bytes counters() const {
    Bytes all;
    for (const ServedOperation& served : context_.operations) {
      // The hits are read first, so that they never exceed the items.
      const std::uint64_t hits = served.counters->cache_hits;
      const std::uint64_t row[] = {served.code, served.counters->items, hits,
                                   served.any().sizes.cache};
      append_value(all, row);
    }
    return all;
  }

  // Answers a request about the server itself, which must have no items.
  void answer_query(Header header, ByteView payload) {
    if (header.count != 0 || header.bytes != 0) {
      refuse(header, ReplyStatus::invalid);
      return;
    }
    header.bytes = payload.size();
    reply(header, payload);
  }

  void refuse(const Header& header, ReplyStatus why) { reply(header.refusal(why), {}); }

  void reply(const Header& header, ByteView payload) {
    Job job;
    append_value(job.bytes, header);
    append(job.bytes, payload);
    queue(std::move(job));
  }

  // A reply keeps its memory reserved until it is sent.
  struct Reply {
    Bytes bytes;
    MemoryBudget::Reservation reservation;
  };

  void queue(Job job) {
    note_progress();
    outbox_.add({std::move(job.bytes), std::move(job.reservation)});
  }

  Descriptor socket_;
  std::shared_ptr<ConnectionSlot> connection_slot_;
  std::uint64_t id_;
  const ServerContext& context_;
  Mailbox& mailbox_;
  std::vector<Job>& submitted_;
  FrameReader reader_;
  Bytes postponed_;  // Bytes that were read when the connection had no room for another frame.
  MemoryBudget::Reservation arriving_reservation_;
  Outbox<Reply> outbox_;
  std::size_t unanswered_bytes_ = 0, arrived_bytes_ = 0;
  int unsent_ = 0;
  std::uint32_t watched_events_ = EPOLLIN;
  Clock::time_point last_progress_ = Clock::now();
  bool closing_ = false, has_shut_down_ = false;
  bool client_ended_ = false;  // The client sends no more, and may still wait for replies.
  bool lost_ = false;          // The socket has failed, so nothing more can be sent.
};

}  // namespace gapsbench
