// Declares the part of MCL's C interface that the adapters call. MCL supports one curve at a time
// in a process.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "common/symbols.hpp"
#include "gapsbench/base/byte_span.hpp"
#include "gapsbench/base/bytes.hpp"

namespace gapsbench::baselines::mcl {

using Unary = void (*)(u64*, const u64*);
using Binary = void (*)(u64*, const u64*, const u64*);

// An element of Fq takes six words in MCL's default build, and four in its smallest.
inline constexpr int max_words = 6;

// MCL's numbers for the curves that it supports.
enum class CurveId : std::uint8_t { nogami = 0, bn254 = 4, bls12_381 = 5 };

struct CurveApi {
  std::string prefix;
  Binary add = required(prefix + "add");
  Binary mul = required(prefix + "mul");
  Unary dbl = required(prefix + "dbl");
  Unary normalize = required(prefix + "normalize");
  int (*is_valid)(const u64*) = required(prefix + "isValid");
  int (*is_equal)(const u64*, const u64*) = required(prefix + "isEqual");
};

struct Api {
  CurveApi g1{"mclBnG1_"};
  CurveApi g2{"mclBnG2_"};
  Binary gt_mul = required("mclBnGT_mul");
  Binary gt_pow = required("mclBnGT_pow");
  int (*gt_is_valid)(const u64*) = required("mclBnGT_isValid");
  int (*gt_is_one)(const u64*) = required("mclBnGT_isOne");
  Binary pairing = required("mclBn_pairing");
  Binary miller_loop = required("mclBn_millerLoop");
  void (*miller_product)(u64*, const u64*, const u64*,
                         std::size_t) = required("mclBn_millerLoopVec");
  Unary final_exp = required("mclBn_finalExp");
  int (*words_of_lines)() = required("mclBn_getUint64NumToPrecompute");
  Unary precompute_lines = required("mclBn_precomputeG2");
  Binary miller_loop_with_lines = required("mclBn_precomputedMillerLoop");

  int (*fq_read)(u64*, const void*, std::size_t) = required("mclBnFp_setLittleEndian");
  std::size_t (*fq_write)(void*, std::size_t, const u64*) = required("mclBnFp_getLittleEndian");
  void (*fq_set)(u64*, std::int64_t) = required("mclBnFp_setInt");
  Binary fq_mul = required("mclBnFp_mul");
  Binary fq_div = required("mclBnFp_div");

  int (*fr_read)(u64*, const void*, std::size_t) = required("mclBnFr_setLittleEndianMod");
  std::size_t (*fr_write)(void*, std::size_t, const u64*) = required("mclBnFr_getLittleEndian");
  Binary fr_div = required("mclBnFr_div");

  int (*init)(int, int) = required("mclBn_init");

  // The number of words in an element of Fq, found by trying to initialize MCL.
  std::size_t words = [this] {
    for (const std::size_t count : {max_words, 4}) {
      if (accepts(CurveId::nogami, count)) return count;
    }
    throw std::runtime_error("it was built for numbers of neither 256 nor 384 bits");
  }();

  // Sets the curve for the whole process.
  void select(CurveId curve) const {
    if (!accepts(curve, words)) throw std::runtime_error("this build of it refuses the curve");
    verify_orders();
  }

  // Makes is_valid also test a point's order, where the curve has a cofactor.
  static void verify_orders() {
    for (const char* name : {"mclBn_verifyOrderG1", "mclBn_verifyOrderG2"}) {
      void (*const verify)(int) = required(name);
      verify(1);
    }
  }

 private:
  bool accepts(CurveId curve, std::size_t fq_words) const {
    // The second argument encodes the sizes of Fr and Fq.
    return init(static_cast<int>(curve), 40 + static_cast<int>(fq_words)) == 0;
  }
};

inline const Api& api() {
  static const Api loaded;
  return loaded;
}

// An array of Count elements of Fq, which is how MCL lays out a point or an element of Fq12.
template <int Count>
struct Numbers {
  u64 word[Count * max_words];

  u64* at(int i) { return word + i * api().words; }
  const u64* at(int i) const { return word + i * api().words; }
};

// Reads a big-endian number.
template <class Bytes>
void read(u64* x, const Bytes& in) {
  auto bytes = std::bit_cast<std::array<u8, sizeof(Bytes)>>(in);
  std::ranges::reverse(bytes);
  api().fq_read(x, bytes.data(), bytes.size());
}

template <class Bytes>
Bytes to_bytes(const u64* x) {
  std::array<u8, sizeof(Bytes)> bytes{};
  api().fq_write(bytes.data(), bytes.size(), x);
  std::ranges::reverse(bytes);
  return std::bit_cast<Bytes>(bytes);
}

inline Numbers<1> scalar(const U256& k) {
  Numbers<1> r;
  api().fr_read(r.word, &k, sizeof k);
  return r;
}

}  // namespace gapsbench::baselines::mcl
