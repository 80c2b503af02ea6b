// Defines the steps of the loops in limb_loops.hpp: add, subtract and multiply-accumulate on one
// word, with the carry in a variable.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// The steps in plain C++, on a word type and a type twice as wide.
template <class Single, class Double>
struct PlainWord {
  using Word = Single;
  static constexpr int bits = 8 * sizeof(Word);

  GB_INLINE static Word add(Word a, Word b, Word& carry) {
    const Double sum = Double{a} + b + carry;
    carry = static_cast<Word>(sum >> bits);
    return static_cast<Word>(sum);
  }

  GB_INLINE static Word sub(Word a, Word b, Word& borrow) {
    const Double difference = Double{a} - b - borrow;
    borrow = static_cast<Word>(difference >> bits) & 1;
    return static_cast<Word>(difference);
  }

  // Computes a * b + c + carry, which always fits two words. The high word becomes the carry.
  GB_INLINE static Word mac(Word a, Word b, Word c, Word& carry) {
    const Double sum = Double{a} * b + c + carry;
    carry = static_cast<Word>(sum >> bits);
    return static_cast<Word>(sum);
  }
};

using PortableWord = PlainWord<u32, u64>;

// The steps with a CPU's 64-bit multiply and add-with-carry.
struct HostWord : PlainWord<u64, u128> {
#if defined(__x86_64__) && !defined(__CUDACC__)
  // g++ generates chains of adc and sbb only from these builtins.
  GB_INLINE static u64 add(u64 a, u64 b, u64& carry) {
    unsigned long long sum = 0;
    carry = __builtin_ia32_addcarryx_u64(carry, a, b, &sum);
    return sum;
  }

  GB_INLINE static u64 sub(u64 a, u64 b, u64& borrow) {
    unsigned long long difference = 0;
#ifdef __clang__
    borrow = __builtin_ia32_subborrow_u64(borrow, a, b, &difference);
#else
    borrow = __builtin_ia32_sbb_u64(borrow, a, b, &difference);
#endif
    return difference;
  }
#endif
};

}  // namespace gapsbench
