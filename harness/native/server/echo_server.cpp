// The echo server, whose throughput is the ceiling of the service on a host. It answers each frame
// at once with zeros, as many as the true reply has bytes. It checks, queues and computes nothing,
// and has no limits, so it listens only on loopback.

#include <iostream>
#include <map>
#include <thread>

#include "server/commands.hpp"
#include "server/config.hpp"
#include "server/sockets.hpp"

namespace gapsbench {
namespace {

using ReplySizes = std::map<std::size_t, std::size_t>;  // An item's bytes, by the operation's code.

class EchoConnection {
 public:
  EchoConnection(Descriptor socket, const ReplySizes& sizes)
      : socket_(std::move(socket)), sizes_(sizes) {}

  int descriptor() const { return socket_.get(); }

  // Answers what has come. `requests` and `replies` are scratch space.
  void answer(Bytes& requests, Bytes& replies) {
    const ssize_t size = recv(socket_.get(), requests.data(), requests.size(), 0);
    if (size <= 0) {
      socket_ = Descriptor();
      return;
    }
    Replies sink{sizes_, replies};
    replies.clear();
    reader_.feed(ByteView(requests).first(size), sink);
    // The socket blocks until all is sent. A failure shows in the next call of recv.
    if (!replies.empty()) send(socket_.get(), replies.data(), replies.size(), MSG_NOSIGNAL);
  }

 private:
  // A Sink of FrameReader.
  struct Replies {
    const ReplySizes& sizes;
    Bytes& bytes;

    static bool has_room() { return true; }
    static bool wants_payload(const Header& /*header*/, std::size_t /*arrived*/) { return true; }
    static void on_broken_stream(const Header& /*header*/, ReplyStatus /*why*/) {}

    void on_frame(Header header, ByteView /*payload*/) const {
      header.bytes = header.count * sizes.at(header.operation);
      append_value(bytes, header);
      bytes.resize(bytes.size() + header.bytes);
    }
  };

  Descriptor socket_;
  const ReplySizes& sizes_;
  FrameReader reader_;
};

[[noreturn]] void answer_forever(Poller& poller) {
  Bytes requests(1 << 16);
  Bytes replies;
  for (;;) {
    for (const epoll_event& event : poller.wait(-1)) {
      static_cast<EchoConnection*>(event.data.ptr)->answer(requests, replies);
    }
  }
}

}  // namespace

void echo() {
  raise_descriptor_limit();
  const Config config(std::cin);
  ReplySizes sizes;
  for (const Config& operation : config.list("operations")) {
    sizes[operation.number("code")] = operation.number("reply_bytes");
  }
  const Descriptor listener = listen_on("127.0.0.1", "0");
  std::deque<Poller> pollers(config.number("network_threads"));
  for (Poller& poller : pollers) std::thread(answer_forever, std::ref(poller)).detach();
  std::cout << "listening on 127.0.0.1 port " << port_of(listener) << '\n' << std::flush;

  Poller arrivals;
  arrivals.add(listener.get(), 0);
  std::deque<EchoConnection> connections;
  while (true) {
    arrivals.wait(-1);
    Descriptor socket(accept(listener.get(), nullptr, nullptr));
    if (socket.get() < 0) continue;
    enable_option(socket, IPPROTO_TCP, TCP_NODELAY);
    const EchoConnection& added = connections.emplace_back(std::move(socket), sizes);
    pollers[connections.size() % pollers.size()].add(added.descriptor(),
                                                     reinterpret_cast<std::uintptr_t>(&added));
  }
}

}  // namespace gapsbench
