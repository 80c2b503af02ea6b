// Wraps Linux's descriptors, epoll and non-blocking TCP sockets, for the server and the load
// generator.
#pragma once

#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <deque>
#include <memory>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "server/frame.hpp"

namespace gapsbench {

using Clock = std::chrono::steady_clock;

inline Clock::duration in_seconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// Returns a system call's result. If that is negative, throws "cannot DOING" with errno's text.
inline int checked(int result, const std::string& doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot " + doing);
  return result;
}

inline bool would_block() { return errno == EAGAIN || errno == EINTR; }

// Owns a file descriptor, and closes it.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

  // Reads a timerfd, so that it is no longer ready.
  void clear() const {
    std::uint64_t count = 0;
    [[maybe_unused]] const auto ignored = read(number_, &count, sizeof count);
  }

 private:
  int number_;
};

// An epoll instance. Each event carries the id under which its descriptor was added.
class Poller {
 public:
  void add(int descriptor, std::uint64_t id, std::uint32_t events = EPOLLIN) const {
    control(EPOLL_CTL_ADD, descriptor, id, events);
  }
  void change(int descriptor, std::uint64_t id, std::uint32_t events) const {
    control(EPOLL_CTL_MOD, descriptor, id, events);
  }

  std::span<const epoll_event> wait(int milliseconds) {
    const int ready = epoll_wait(poller_.get(), events_.data(), max_events, milliseconds);
    return std::span(events_).first(std::max(ready, 0));
  }

 private:
  void control(int operation, int descriptor, std::uint64_t id, std::uint32_t events) const {
    epoll_event event{.events = events, .data = {.u64 = id}};
    checked(epoll_ctl(poller_.get(), operation, descriptor, &event), "watch a socket");
  }

  static constexpr int max_events = 256;
  Descriptor poller_{checked(epoll_create1(EPOLL_CLOEXEC), "make a poller")};
  std::array<epoll_event, max_events> events_{};
};

// Raises the limit on open files as far as is allowed, and returns the new limit.
inline std::size_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

inline void enable_option(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

inline auto resolve(const std::string& host, const std::string& port) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found)) {
    throw std::runtime_error("cannot find the host '" + host + "': " + gai_strerror(error));
  }
  return std::unique_ptr<addrinfo, void (*)(addrinfo*)>(found, freeaddrinfo);
}

inline Descriptor listen_on(const std::string& host, const std::string& port) {
  const auto address = resolve(host, port);
  const std::string doing = "listen on " + host + ", port " + port;
  Descriptor made(checked(socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK, 0), doing));
  enable_option(made, SOL_SOCKET, SO_REUSEADDR);
  checked(bind(made.get(), address->ai_addr, address->ai_addrlen), doing);
  checked(listen(made.get(), SOMAXCONN), doing);
  return made;
}

inline std::string port_of(const Descriptor& socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  checked(getsockname(socket.get(), address, &size), "read the port");
  char port[NI_MAXSERV] = "";
  getnameinfo(address, size, nullptr, 0, port, sizeof port, NI_NUMERICSERV);
  return port;
}

// Opens the connection with this index to a server on loopback. Linux takes milliseconds to find a
// free port once an address has used half of its ports, so later connections come from 127.0.0.2,
// 127.0.0.3 and so on. If that bind fails, the connection is only slower to open.
inline Descriptor connect_to(const addrinfo& address, std::size_t index) {
  constexpr std::size_t per_address = 8192;
  Descriptor made(checked(socket(address.ai_family, SOCK_STREAM, 0), "open a connection"));
  if (index >= per_address) {
    sockaddr_in source{};
    source.sin_family = AF_INET;
    source.sin_addr.s_addr = htonl(INADDR_LOOPBACK + index / per_address);
    enable_option(made, IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT);
    std::ignore = bind(made.get(), reinterpret_cast<const sockaddr*>(&source), sizeof source);
  }
  checked(connect(made.get(), address.ai_addr, address.ai_addrlen), "connect");
  enable_option(made, IPPROTO_TCP, TCP_NODELAY);
  // Closing then resets the connection, which frees its port for the next load.
  const linger at_once{1, 0};
  setsockopt(made.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  fcntl(made.get(), F_SETFL, O_NONBLOCK);
  return made;
}

// The messages that wait for room in a socket. A Message has a member `bytes`.
template <class Message>
class Outbox {
 public:
  void add(Message message) {
    waiting_ += message.bytes.size();
    messages_.push_back(std::move(message));
  }

  std::size_t waiting_bytes() const { return waiting_; }

  // Sends as much as the socket takes. Returns false if the peer is gone.
  bool flush(const Descriptor& socket) {
    while (!messages_.empty()) {
      const ByteView rest = ByteView(messages_.front().bytes).subspan(sent_);
      const ssize_t sent = send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0) return would_block();
      waiting_ -= sent;
      sent_ += sent;
      if (std::cmp_less(sent, rest.size())) return true;
      messages_.pop_front();
      sent_ = 0;
    }
    return true;
  }

 private:
  std::deque<Message> messages_;
  std::size_t sent_ = 0, waiting_ = 0;
};

}  // namespace gapsbench
