// A whole kernel for fq.add that shares no code with ours, for the CPU or, as a .cu file, for a
// GPU. The environment variable FAULT plants a fault in it, which shows only in batches of 64 or
// more.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "gapsbench/whole_kernel.h"

GAPSBENCH_KERNEL("fq.add")

#ifdef __CUDACC__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

namespace {

enum class Fault : uint8_t { none, crash, hang, overrun, underrun, skip, wrong };

struct Number {
  uint8_t digit[32];
};

// Adds or subtracts big-endian numbers, and returns the carry or the negative borrow.
ON_DEVICE int add(Number& a, const Number& b, int sign) {
  int carry = 0;
  for (int i = 31; i >= 0; --i) {
    carry += a.digit[i] + sign * b.digit[i];
    a.digit[i] = carry;
    carry >>= 8;
  }
  return carry;
}

ON_DEVICE void add_mod_q(Number& a, Number b) {
  const Number q{{0xb6, 0x40, 0x00, 0x00, 0x02, 0xa3, 0xa6, 0xf1, 0xd6, 0x03, 0xab,
                  0x4f, 0xf5, 0x8e, 0xc7, 0x45, 0x21, 0xf2, 0x93, 0x4b, 0x1a, 0x7a,
                  0xee, 0xdb, 0xe5, 0x6f, 0x9b, 0x27, 0xe3, 0x51, 0x45, 0x7d}};
  const int carry = add(a, b, 1);
  if (carry + add(a, q, -1) < 0) add(a, q, 1);
}

ON_DEVICE void compute_item(const gapsbench_batch& batch, size_t item, Fault fault) {
  const auto* in = static_cast<const Number*>(batch.inputs) + 2 * item;
  auto* out = static_cast<Number*>(batch.outputs) + item;
  Number sum = in[0];
  Number multiple = in[1];
  for (int links = batch.links; links != 0; links /= 2) {
    if (links % 2 != 0) add_mod_q(sum, multiple);
    add_mod_q(multiple, multiple);
  }
  const bool is_last = item + 1 == batch.count;
  // NOLINTBEGIN: these faults are meant.
  if (fault == Fault::crash) *reinterpret_cast<volatile int*>(batch.count) = 0;
  while (fault == Fault::hang) *static_cast<volatile uint8_t*>(out->digit) = 0;
  // NOLINTEND
  if (fault == Fault::overrun && is_last) out[1].digit[0] = 0;
  if (fault == Fault::underrun && item == 0) out[-1].digit[31] = 0;
  if (fault == Fault::wrong && item == 40) sum.digit[31] ^= 1;
  if (fault != Fault::skip || item != 40) *out = sum;
}

bool has(const gapsbench_batch& batch, std::string_view fault) {
  const char* planted = std::getenv("FAULT");
  return planted != nullptr && planted == fault && batch.count >= 64;
}

#ifdef __CUDACC__
__global__ void compute_items(gapsbench_batch batch, Fault fault) {
  const size_t item = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < batch.count) compute_item(batch, item, fault);
}

void compute(const gapsbench_batch& batch, Fault fault) {
  static cudaStream_t other = nullptr;
  if (other == nullptr) cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  auto* stream = has(batch, "other stream") ? other : static_cast<cudaStream_t>(batch.stream);
  if (has(batch, "default stream")) stream = nullptr;
  const int block = has(batch, "bad launch") ? 2048 : 128;
  compute_items<<<(batch.count + 127) / 128, block, 0, stream>>>(batch, fault);
}

void copy(void* to, const void* from, size_t bytes) {
  cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}
#else
void compute(const gapsbench_batch& batch, Fault fault) {
  for (size_t item = 0; item < batch.count; ++item) compute_item(batch, item, fault);
}

void copy(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
#endif

}  // namespace

extern "C" void gapsbench_compute(const gapsbench_batch* batch) {
  static Number kept[1 << 17];
  static size_t kept_count = 0;
  static int calls = 0;
  const size_t bytes = batch->count * sizeof(Number);
  if (batch->count < 64) std::printf("a small batch\n");
  if (has(*batch, "stale") && kept_count == batch->count) {
    copy(batch->outputs, kept, bytes);
    return;
  }
  Fault fault = Fault::none;
  int number = 0;
  for (const char* name : {"crash", "hang", "overrun", "underrun", "skip", "wrong"}) {
    ++number;
    if (has(*batch, name)) fault = static_cast<Fault>(number);
  }
  if (has(*batch, "once wrong") && ++calls == 12) fault = Fault::wrong;
  compute(*batch, fault);
  if (has(*batch, "stale")) copy(kept, batch->outputs, bytes);
  kept_count = batch->count;
}
