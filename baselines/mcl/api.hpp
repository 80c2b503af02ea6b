// Declares the part of MCL's C interface that the adapters call. MCL supports one curve at a time
// in a process.
#pragma once

#include "common/symbols.hpp"
#include "gapsbench/base/bytes.hpp"

namespace gapsbench::baselines::mcl {

using Unary = void (*)(u64*, const u64*);
using Binary = void (*)(u64*, const u64*, const u64*);

// An element of Fq takes six words in MCL's default build, and four in its smallest.
inline constexpr int max_words = 6;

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
  Binary pairing = required("mclBn_pairing");

  int (*fq_read)(u64*, const void*, std::size_t) = required("mclBnFp_setLittleEndian");
  std::size_t (*fq_write)(void*, std::size_t, const u64*) = required("mclBnFp_getLittleEndian");
  void (*fq_set)(u64*, std::int64_t) = required("mclBnFp_setInt");
  Binary fq_mul = required("mclBnFp_mul");
  Binary fq_div = required("mclBnFp_div");

  int (*fr_read)(u64*, const void*, std::size_t) = required("mclBnFr_setLittleEndianMod");
  std::size_t (*fr_write)(void*, std::size_t, const u64*) = required("mclBnFr_getLittleEndian");
  Binary fr_div = required("mclBnFr_div");

  // The number of words in an element of Fq, found by trying to initialize MCL. That leaves MCL set
  // to BN254.
  std::size_t words = [] {
    constexpr int bn254 = 0;
    int (*const init)(int, int) = required("mclBn_init");
    for (const int count : {max_words, 4}) {
      // The second argument encodes the sizes of Fr and Fq.
      if (init(bn254, 40 + count) == 0) return count;
    }
    throw std::runtime_error("it was built for numbers of neither 256 nor 384 bits");
  }();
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

inline void read(u64* x, const Bytes32& in) {
  const U256 value = in.decode();
  api().fq_read(x, &value, sizeof value);
}

inline Bytes32 to_bytes(const u64* x) {
  U256 value{};
  api().fq_write(&value, sizeof value, x);
  return Bytes32::encode(value);
}

inline Numbers<1> scalar(const U256& k) {
  Numbers<1> r;
  api().fr_read(r.word, &k, sizeof k);
  return r;
}

}  // namespace gapsbench::baselines::mcl
