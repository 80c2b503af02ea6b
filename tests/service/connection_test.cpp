// Tests what depends on the order of a connection's events, without threads and with a clock that
// the test sets.

#include "server/connection.hpp"

#include <gtest/gtest.h>

namespace gapsbench {
namespace {

class OneClient : public testing::Test {
 protected:
  static constexpr std::uint8_t code = 1;
  static constexpr std::chrono::hours patience{1};

  OneClient() {
    int ends[2] = {};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), "make sockets");
    client = Descriptor(ends[0]);
    NewConnection accepted{Descriptor(ends[1]), std::make_shared<ConnectionSlot>(slots_taken)};
    connection = std::make_unique<Connection>(std::move(accepted), 1, context, mailbox, submitted);
  }

  static std::vector<ServedOperation> one_word_items() {
    static const Operation operation = [] {
      Operation made{};
      made.sizes.input = made.sizes.output = 4;
      return made;
    }();
    std::vector<ServedOperation> all(1);
    all[0].code = code;
    all[0].eta = 0;
    all[0].request.words = {{0, 9}};
    all[0].on_gpu = &operation;
    return all;
  }

  void request(std::uint8_t operation, std::uint32_t count) {
    const Header header{.operation = operation, .count = count, .bytes = 4 * count};
    Bytes frame;
    append_value(frame, header);
    frame.resize(frame.size() + header.bytes);
    ASSERT_EQ(write(client.get(), frame.data(), frame.size()), frame.size());
    connection->handle(EPOLLIN, buffer);
    dispatcher.push(submitted);
  }

  std::vector<ServedOperation> operations = one_word_items();
  std::atomic<std::size_t> slots_taken = 0;
  MemoryBudget budget{1 << 20};
  Dispatcher dispatcher{operations.size(), Router(operations, 1, 1), 100};
  ServerContext context{operations, dispatcher, budget, Bytes(1 << 23), patience};
  Mailbox mailbox;
  std::vector<Job> submitted;
  Bytes buffer = Bytes(1 << 16);
  Descriptor client;
  std::unique_ptr<Connection> connection;
};

TEST_F(OneClient, ALostClientsQueuedRequestsAreDroppedAndHoldItsSlotUntilThen) {
  for (int i = 0; i < 3; ++i) request(code, 2);
  EXPECT_EQ(dispatcher.pop_batch(Backend::gpu, 2).jobs.size(), 1);
  connection.reset();
  EXPECT_EQ(slots_taken, 1);
  EXPECT_TRUE(dispatcher.pop_batch(Backend::gpu, 100).jobs.empty());
  EXPECT_EQ(slots_taken, 0);
}

TEST_F(OneClient, AClientStaysWhileItReadsTooSlowlyForItsSocketToWakeTheServer) {
  if (int unsent = 0; ioctl(client.get(), SIOCOUTQ, &unsent) != 0) {
    GTEST_SKIP() << "this kernel does not tell what a socket holds";
  }
  request(keys_code, 0);
  auto now = Clock::now();
  EXPECT_FALSE(connection->is_stalled(now));
  for (int i = 0; i < 2; ++i) {
    ASSERT_GT(read(client.get(), buffer.data(), buffer.size()), 0);
    EXPECT_FALSE(connection->is_stalled(now += 2 * patience));
  }
  EXPECT_TRUE(connection->is_stalled(now + 2 * patience));
}

}  // namespace
}  // namespace gapsbench
