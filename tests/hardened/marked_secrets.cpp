// Runs batches through the shared library of `gapsbench.kernel`, with their secrets marked as
// undefined. Valgrind then reports every branch and every address that depends on one.
//
// The argument is the library's path. Each line of the input is one batch:
//
//   "UNIT" KERNEL, and then a word for each field, in the order of the kernel's schema:
//   shared:HEX or input:HEX, with `secret_` before it if it is one;
//   output:BYTES, with the room that one item needs.
//
// For each batch it prints the number of valgrind's reports, how many items were computed, and
// whether a secret has reached the outputs, which shows that the marks were followed.

#include <dlfcn.h>
#include <sys/random.h>
#include <valgrind/memcheck.h>

#include <deque>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "gapsbench/batch/column.hpp"
#include "gapsbench/batch/item_status.hpp"

// This replaces the C library's function, from which the kernels get the key of their nonces.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int getentropy(void* buffer, std::size_t bytes) {
  if (getrandom(buffer, bytes, 0) != static_cast<ssize_t>(bytes)) return -1;
  VALGRIND_MAKE_MEM_UNDEFINED(buffer, bytes);
  return 0;
}

namespace gapsbench {
namespace {

using Bytes = std::vector<std::uint8_t>;

// With two items, the library checks each value in its record, and inversions are shared.
constexpr std::size_t most_items = 2;

struct Output {
  std::uint8_t* data;
  std::size_t bytes;
  const std::size_t* offsets = nullptr;
};

template <class... Arguments>
void call(void* library, const std::string& name, Arguments... arguments) {
  const auto symbol = [&](const std::string& own) {
    return dlsym(library, ("gapsbench_" + own).c_str());
  };
  if (reinterpret_cast<int (*)(Arguments...)>(symbol(name))(arguments...) == 0) return;
  throw std::runtime_error(reinterpret_cast<const char* (*)()>(symbol("message"))());
}

Bytes from_hex(const std::string& digits) {
  Bytes bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

bool depends_on_a_secret(const Output& output) {
  Bytes undefined_bits(output.bytes);
  (void)VALGRIND_GET_VBITS(output.data, undefined_bits.data(), output.bytes);
  return undefined_bits != Bytes(output.bytes);
}

void run_batch(void* library, std::istringstream words) {
  std::string unit;
  std::string name;
  words >> std::quoted(unit) >> name;
  // SM4's blocks form one message, unless each has its own key.
  const std::size_t items = name.starts_with("sm4") && !name.ends_with("block") ? 1 : most_items;
  std::deque<Bytes> memory;
  std::vector<Column> shared;
  std::vector<Column> inputs;
  std::vector<Output> outputs;
  for (std::string word; words >> word;) {
    const std::string role = word.substr(0, word.find(':'));
    const std::string value = word.substr(role.size() + 1);
    if (role == "output") {
      Bytes& room = memory.emplace_back(items * std::stoul(value));
      outputs.push_back({room.data(), room.size()});
      continue;
    }
    Bytes& bytes = memory.emplace_back(from_hex(value));
    if (role.starts_with("secret")) VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
    Column column(bytes);
    if (role.ends_with("input")) {  // Its one row serves each item.
      column.form = Column::Form::per_item;
      column.count = items;
    }
    (role.ends_with("shared") ? shared : inputs).push_back(column);
  }

  const auto earlier_reports = VALGRIND_COUNT_ERRORS;
  void* kernel = nullptr;
  std::vector<ItemStatus> statuses(items);
  call(library, "open", unit.c_str(), name.c_str(), 1U, &kernel);
  call(library, "set_shared", kernel, shared.data(), shared.size(), statuses.data());
  call(library, "run", kernel, inputs.data(), outputs.data(), statuses.data(), items);
  std::cout << VALGRIND_COUNT_ERRORS - earlier_reports << ' '
            << std::ranges::count_if(statuses, &ItemStatus::ok) << ' '
            << std::ranges::any_of(outputs, depends_on_a_secret) << '\n';
}

}  // namespace
}  // namespace gapsbench

int main(int argc, char** argv) try {  // NOLINT(misc-const-correctness)
  // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): loading it is this program's job.
  void* library = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : nullptr;
  if (library == nullptr) throw std::runtime_error("the library cannot be loaded");
  for (std::string line; std::getline(std::cin, line);) {
    gapsbench::run_batch(library, std::istringstream(line));
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
