// Tests the batch API on cheap operations: on the CPU, and with the GPU's device on a mock of CUDA.

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <set>

#include "gapsbench/batch/cuda_device.hpp"
#include "gapsbench/op/field.hpp"
#include "gapsbench/op/hash.hpp"
#include "gapsbench/op/sm4.hpp"

namespace gapsbench {
namespace {

using Bytes = std::vector<u8>;
using Quick = WithWipe<WithInline<presets::Best<>, Inline::off>, Wipe::on>;
using QuickSm4 = WithSbox<WithInterleave<Quick, 1>, Sbox::global>;
using std::string_view_literals::operator""sv;

Bytes hex(const std::string& digits) {
  Bytes bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

std::array<u8, 32> number(const U256& value) {
  return std::bit_cast<std::array<u8, 32>>(Bytes32::encode(value));
}

template <class Work>
std::string refusal(const Work& work) {
  try {
    work();
  } catch (const std::invalid_argument& failure) {
    return failure.what();
  }
  return "";
}

// A stand-in for a scheme. Its key is `key_bytes` copies of the last byte of its secret, plus the
// length of its id. Its confirmation is the key from which it would draw nonces.
struct Repeat : Scheme {
  using Config = Quick;

  struct Input {
    Bytes32 secret;
    u32 key_bytes;
    u32 length[1];
  };

  struct Output {
    Bytes32 confirmation;
    Status status;
    u32 length;
  };

  static u32 variable_output_bytes(const Input& in) { return in.key_bytes; }

  static void step(Index<0> /*only*/, const Item<Repeat>& item) {
    const u32 id_bytes = item.variable_input(0).size;
    std::memcpy(static_cast<void*>(&item.out.confirmation), item.launch.nonce_key, 32);
    std::fill_n(item.variable_output(), item.in.key_bytes, item.in.secret.decode()[0] + id_bytes);
    item.out.length = item.in.key_bytes;
    item.out.status = id_bytes == 7 ? Status::no_user_key : Status::ok;
  }

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {"repeat",
            {},
            {input<types::secret, B>("secret"), input<types::identity, B>("id"),
             input<types::length, B>("key_bytes")},
            {output<types::message>("key"), output<types::hash>("confirmation")}};
  }
};

// On the mock, the CPU's kernel serves as the GPU's.
template <Backend B>
Operation repeat_on() {
  Operation operation = describe<Repeat>("repeat");
  operation.sizes.scratch = 16;
  operation.gpu.block = 32;
  operation.kernels[0].blocks_per_multiprocessor = [] { return 1; };
  return operation;
}

template <class Choice>
class OnBothDevices : public testing::Test {
 protected:
  OnBothDevices() { kernel.set_shared({}); }

  std::vector<ItemStatus> run(const std::array<Column, 3>& inputs) {
    std::vector<ItemStatus> statuses(kernel.count_items(inputs));
    offsets = kernel.output_offsets(inputs);
    keys.assign(offsets.back(), 0xee);
    nonce_keys.assign(statuses.size(), {});
    kernel.run(inputs, std::array{OutputColumn(keys, offsets), OutputColumn(nonce_keys)}, statuses,
               nullptr);
    return statuses;
  }

  batch::BatchKernel<Choice::value> kernel{repeat_on<Choice::value>(),
                                           Repeat::schema<Choice::value>(), 3};
  std::vector<std::size_t> offsets;
  Bytes keys;
  std::vector<std::array<u8, 32>> nonce_keys;
};

using Devices = testing::Types<std::integral_constant<Backend, Backend::cpu>,
                               std::integral_constant<Backend, Backend::cuda>>;
TYPED_TEST_SUITE(OnBothDevices, Devices);

TYPED_TEST(OnBothDevices, ABadItemGetsItsStatusAndZerosAndTheOthersGoOn) {
  const auto ten = number(U256::from(10));
  const std::vector secrets{ten, number({}), number(sm9::N::value), ten, ten, ten};
  ByteStrings ids;
  for (const auto id : {"a"sv, ""sv, ""sv, ""sv, "refused"sv, "seventeen letters"sv}) {
    ids.push_back(id);
  }
  const std::vector<u32> key_bytes{2, 1, 1, 0, 1, 3};
  std::vector<std::string> said;
  for (const ItemStatus& status : this->run({secrets, ids, key_bytes})) {
    said.push_back(this->kernel.schema().explain(status).substr(0, 26));
  }
  const std::vector<std::string> expected{"all is well",
                                          "'secret' is zero",
                                          "'secret' is not below N",
                                          "'key_bytes' is not between",
                                          "'id' is refused: H1(id || ",
                                          "all is well"};
  EXPECT_EQ(said, expected);
  EXPECT_EQ(this->keys, (Bytes{11, 11, 0, 0, 0, 0, 27, 27, 27}));
  EXPECT_EQ(this->nonce_keys[4], number({}));
}

TYPED_TEST(OnBothDevices, ABadValueForTheWholeBatchMarksEveryItem) {
  for (const ItemStatus& status : this->run({number({}), rows("abcdef"sv, 2), 1})) {
    EXPECT_EQ(status.code, Status::zero);
  }
  EXPECT_EQ(this->keys, Bytes(3));
}

TYPED_TEST(OnBothDevices, AWrongShapeNamesItsField) {
  const auto one = number(U256::from(1));
  const std::vector three(3, one);
  const std::array<std::size_t, 3> backwards{0, 2, 1};
  const std::array<std::size_t, 2> too_far{0, 4};
  const auto said = [&](const std::array<Column, 3>& inputs) {
    return refusal([&] { this->run(inputs); });
  };
  EXPECT_EQ(said({Bytes(31), "a"sv, 1}), "'secret' has 31 bytes, not 32");
  EXPECT_EQ(said({rows(Bytes(65), 32), "a"sv, 1}), "'secret' ends within a row of 32 bytes");
  EXPECT_EQ(said({1, "a"sv, 1}), "'secret' takes bytes, and not a number");
  EXPECT_EQ(said({one, Column(), 1}), "'id' is missing");
  EXPECT_EQ(said({three, rows("ab"sv, 1), 1}), "'id' has 2 items, and 'secret' has 3");
  EXPECT_EQ(said({one, Bytes(65537), 1}), "'id' has 65537 bytes, and the limit is 65536");
  EXPECT_EQ(said({one, strings("abc"sv, backwards), 1}), "'id' has offsets that decrease");
  EXPECT_EQ(said({one, strings("abc"sv, too_far), 1}),
            "'id' has offsets past the end of its bytes");

  std::array<u8, 32> room{};
  std::array<ItemStatus, 1> status;
  const std::array<Column, 3> inputs{one, "a"sv, 33};
  const std::array<OutputColumn, 2> outputs{room, room};
  EXPECT_EQ(refusal([&] { this->kernel.run(inputs, outputs, status, nullptr); }),
            "'key' has room for 32 bytes of item 0, which needs 33");
  EXPECT_TRUE(this->run({std::span(three).first(0), "a"sv, 1}).empty());
  EXPECT_TRUE(this->run({one, "a"sv, 1}).at(0).ok());
}

TEST(BatchKernel, TheGpuUsesItsOwnMemoryInPlaceAndWipesTheRest) {
  constexpr std::byte mark{0x5a};
  mock_cuda::blocks.clear();
  batch::BatchKernel<Backend::cuda> kernel(repeat_on<Backend::cuda>(),
                                           Repeat::schema<Backend::cuda>(), 0);
  kernel.set_shared({});
  DeviceBuffer keys;
  keys.reserve(6);
  const std::vector secrets(2, number(U256::from(0x5a5a)));
  std::array<u8, 64> confirmations{};
  std::array<ItemStatus, 2> statuses;
  const std::array<OutputColumn, 2> outputs{std::span(keys.data(), 6), confirmations};
  kernel.run(std::array<Column, 3>{secrets, ""sv, 3}, outputs, statuses, nullptr);
  EXPECT_EQ(std::count(keys.data(), keys.data() + 6, mark), 6);
  EXPECT_EQ(mock_cuda::count(mark), 6);

  const std::array<Column, 3> inputs{secrets[0], ""sv, std::span(keys.data(), 4)};
  EXPECT_EQ(refusal([&] { kernel.output_offsets(inputs); }),
            "'key_bytes' must have its numbers in host memory");
}

using OnTheCpu = OnBothDevices<std::integral_constant<Backend, Backend::cpu>>;

TEST_F(OnTheCpu, EveryCallAndEveryPieceHasItsOwnKeyForNonces) {
  const auto one = number(U256::from(1));
  const Bytes ids(batch::Device<Backend::cpu>::items_per_piece + 1);
  run({one, rows(ids, 1), 1});
  EXPECT_EQ(keys, Bytes(ids.size(), 2));
  std::set seen{nonce_keys.front(), nonce_keys.back()};

  std::array<int, 2> channel{};
  ASSERT_EQ(pipe(channel.data()), 0);
  const pid_t child = fork();
  run({one, rows("abcdef"sv, 1), 1});  // The child needs threads of its own for this.
  if (child == 0) _exit(write(channel[1], nonce_keys.data(), 32) == 32 ? 0 : 1);
  seen.insert(nonce_keys[0]);
  close(channel[1]);
  ASSERT_EQ(read(channel[0], nonce_keys.data(), 32), 32);
  waitpid(child, nullptr, 0);
  seen.insert(nonce_keys[0]);
  EXPECT_EQ(seen.size(), 4U);
}

TEST(Kernel, ColumnsMayHaveGapsOrOneValueForAll) {
  Kernel<op::fq_mul, Quick> multiply;
  const std::vector a{number(U256::from(2)), number({}), number(sm9::Q::value), number({})};
  std::vector<std::array<u8, 32>> c(2);
  const auto statuses = multiply.run({.a = rows(a, 32, 64), .b = number(U256::from(3))}, {.c = c});
  EXPECT_EQ(c, (std::vector{number(U256::from(6)), number({})}));
  EXPECT_EQ(multiply.field_of(statuses.at(1)), "a");
  EXPECT_EQ(refusal([&] { multiply.run({.a = a, .b = a}, {.c = c}); }),
            "'c' has room for 64 bytes of output, not 128");
}

TEST(Kernel, CallsFromSeveralThreadsTakeTurns) {
  Kernel<op::sm3_hash, Quick> hash({}, 2);
  const auto work = [&] {
    for (int i = 0; i < 20; ++i) {
      Bytes digests(64);
      hash.run({.message = rows("abcabc"sv, 3)}, {.digest = digests});
      EXPECT_EQ(Bytes(digests.begin() + 32, digests.end()),  // GB/T 32905, annex A.
                hex("66c7f0f462eeedd9d1f2d46bdc10e4e24167c4875cf2f7a2297da02b8f4ba8e0"));
    }
  };
  const std::jthread other(work);
  work();
}

TEST(Kernel, CounterModeGoesOnWhereTheLastCallEnded) {  // draft-ribose-cfrg-sm4-10, A.2.5.1.
  const Bytes key = hex("0123456789abcdeffedcba9876543210");
  Kernel<op::sm4_ctr, QuickSm4> cipher(
      {.key = key, .counter = hex("000102030405060708090a0b0c0d0e0f")});
  Bytes data = hex("aaaaaaaaaaaaaaaabbbbbbbbbbbbbbbbccccccccccccccccdddddd");
  for (const auto part : {std::span(data).first(16), std::span(data).subspan(16)}) {
    cipher.run({.data = part}, {.data = part});
  }
  EXPECT_EQ(data, hex("ac3236cb970cc20791364c395a1342d1a3cbc1878c6f30cd074cce"));
  EXPECT_EQ(refusal([&] { cipher.set_shared({.key = key, .counter = Bytes(15)}); }),
            "'counter' has 15 bytes, not 16");
  EXPECT_THROW(cipher.run({.data = data}, {.data = data}), std::logic_error);
}

}  // namespace
}  // namespace gapsbench
