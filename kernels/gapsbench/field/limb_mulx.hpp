// Implements the limb arithmetic that limbs.hpp specifies, in assembly for x86-64 with BMI2 and
// ADX. mulx leaves the flags alone, and adox and adcx each use a flag of their own, so the low and
// the high halves of a row's products form two interleaved carry chains. Compilers do not generate
// such code.
#pragma once

#include <bit>
#include <cstring>

#include "gapsbench/field/montgomery.hpp"

namespace gapsbench {

// The host code of a CUDA unit is built for any x86-64, so it must check the processor's features
// before it calls these functions.
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && \
    (defined(__CUDACC__) || (defined(__BMI2__) && defined(__ADX__)))
inline constexpr bool has_mulx = true;

// A carry chain must be one asm statement, which names each of its words. These macros write such
// a statement for numbers of 4 and of 6 words.
// clang-format off
#define GB_WORDS_4(constraint, a)                                   \
  [a##0] constraint((a).word[0]), [a##1] constraint((a).word[1]),   \
  [a##2] constraint((a).word[2]), [a##3] constraint((a).word[3])
#define GB_WORDS_6(constraint, a) GB_WORDS_4(constraint, a),        \
  [a##4] constraint((a).word[4]), [a##5] constraint((a).word[5])

#define GB_OPERAND(i) "%[x" #i "]"
#define GB_ADDRESS(i) "8*" #i "(%[x])"
#define GB_STEP(x, i, below) "step %[t" #i "], \"" x(i) "\", %[t" #below "], 8*" #i ";"
#define GB_STEPS_4(x) ".macro upper_words;" GB_STEP(x, 1, 0) GB_STEP(x, 2, 1) GB_STEP(x, 3, 2)
#define GB_STEPS_6(x) GB_STEPS_4(x) GB_STEP(x, 4, 3) GB_STEP(x, 5, 4)

// Repeats the instructions for each word but the lowest. In them, \t and \x are that word of t and
// of x, \below is the word of t below it, and \at is its offset in bytes.
#define GB_UPPER_WORDS(instructions) \
  ".macro step t, x, below, at;" instructions "; .endm; upper_words; .purgem step;"

#define GB_MORE(...) __VA_OPT__(,) __VA_ARGS__
#define GB_IN_OPERAND(n) GB_WORDS_##n("rm", x)
#define GB_IN_ADDRESS(n) [x] "r"(&x), "m"(x)
#define GB_ASM_OF(n, top, x, text, access, outputs, ...)                                \
  asm(GB_STEPS_##n(GB_##x) ".endm; .irp top, %[t" #top "]; .irp first, \"" GB_##x(0) "\";" \
      text "; .endr; .endr; .purgem upper_words"                                        \
      : GB_WORDS_##n(access, t) GB_MORE outputs                                         \
      : GB_IN_##x(n) GB_MORE(__VA_ARGS__))
#define GB_ASM_BY(x, ...)                                        \
  if constexpr (sizeof t == 32) GB_ASM_OF(4, 3, x, __VA_ARGS__); \
  else GB_ASM_OF(6, 5, ADDRESS, __VA_ARGS__)

// An asm statement on the caller's numbers t and x. The words %[t0] to \top are outputs with the
// constraint `access`, and the words of x from \first on are inputs. Further outputs and inputs
// follow. Six words of x stay in memory, since as six operands they can exhaust g++'s registers.
#define GB_ASM(...) GB_ASM_BY(OPERAND, __VA_ARGS__)

// As GB_ASM, but four words of x stay in memory too, at the address %[x].
#define GB_ASM_AT(...) GB_ASM_BY(ADDRESS, __VA_ARGS__)
// clang-format on

// NOLINTBEGIN(misc-const-correctness): the check does not see what asm writes.
class LimbMulx {
 public:
  template <int N>
  GB_INLINE static u32 add(UInt<N>& a, const UInt<N>& b) {
    constexpr int n = N > 12 ? N / 4 : N / 2;
    auto t = words<n>(a);
    auto x = words<n>(b);
    bool carry = false;
    GB_ASM("add \\first, %[t0];" GB_UPPER_WORDS("adc \\x, \\t"), "+&r", ("=@ccc"(carry)));
    put(a, t);
    if constexpr (N > 12) {
      u32 carry_in = carry ? 1 : 0;
      t = words<n>(a, n);
      x = words<n>(b, n);
      GB_ASM("neg %[in]; adc \\first, %[t0];" GB_UPPER_WORDS("adc \\x, \\t"), "+&r",
             ([in] "+&r"(carry_in), "=@ccc"(carry)));
      put(a, t, n);
    }
    return carry ? 1 : 0;
  }

  template <int N>
  GB_INLINE static u32 sub(UInt<N>& a, const UInt<N>& b) {
    constexpr int n = N > 12 ? N / 4 : N / 2;
    auto t = words<n>(a);
    auto x = words<n>(b);
    u32 mask = 0;
    GB_ASM("sub \\first, %[t0];" GB_UPPER_WORDS("sbb \\x, \\t") "sbb %[mask], %[mask]", "+&r",
           ([mask] "+r"(mask)));
    put(a, t);
    if constexpr (N > 12) {
      t = words<n>(a, n);
      x = words<n>(b, n);
      GB_ASM(
          "neg %[mask]; sbb \\first, %[t0];" GB_UPPER_WORDS("sbb \\x, \\t") "sbb %[mask], %[mask]",
          "+&r", ([mask] "+&r"(mask)));
      put(a, t, n);
    }
    return mask;
  }

  template <class Modulus, int N>
  GB_INLINE static void add_modulus_if(u32 mask, UInt<N>& a) {
    const auto wide = static_cast<u64>(static_cast<std::int32_t>(mask));
    UInt<N> addend;
    repeat<N / 2>([&](int i) GB_LAMBDA { put(addend, modulus<Modulus>.word[i] & wide, i); });
    add(a, addend);
  }

  // Adds a to -m, and takes a itself if that does not carry.
  template <class Modulus, int N>
  GB_INLINE static void reduce_once(UInt<N>& a, u32 carry) {
    constexpr auto minus_m = constant_words(-Modulus::value);
    auto t = minus_m;
    const auto x = words<N / 2>(a);
    GB_ASM("add \\first, %[t0];" GB_UPPER_WORDS("adc \\x, \\t") "adc $0, %[carry];"
           "cmovz \\first, %[t0];" GB_UPPER_WORDS("cmovz \\x, \\t"),
           "+&r", ([carry] "+&r"(carry)));
    put(a, t);
  }

  template <int N>
  GB_INLINE static UInt<2 * N> product(const UInt<N>& a, const UInt<N>& b) {
    constexpr int n = N / 2;
    const auto x = words<n>(a);
    const auto y = words<n>(b);
    UInt<2 * N> r;
    Words<n> t;
    u64 lowest = 0;
    u64 lo = 0;
    GB_ASM("xor %k[lo], %k[lo]; mulx \\first, %[lowest], %[t0];" GB_UPPER_WORDS(
               "mulx \\x, %[lo], \\t; adc %[lo], \\below") "adc $0, \\top",
           "=&r", ([lowest] "=&r"(lowest), [lo] "=&r"(lo)), "d"(y.word[0]));
    put(r, lowest, 0);
    repeat<n - 1>([&](int i) GB_LAMBDA { put(r, add_row(t, x, y.word[i + 1]), i + 1); });
    put(r, t, n);
    return r;
  }

  template <int N>
  GB_INLINE static UInt<2 * N> square(const UInt<N>& a) {
    return product(a, a);
  }

  // Sums the six word products below the diagonal. Then one carry chain doubles that sum, while the
  // other adds the squares on the diagonal.
  GB_INLINE static U512 square(const U256& a) {
    const auto x = words<4>(a);
    Words<4> low;
    Words<4> high;
    u64 lo = 0;
    u64 hi = 0;
    asm("mov %[x0], %%rdx; mulx %[x1], %[t1], %[t2]; mulx %[x2], %[lo], %[t3]; add %[lo], %[t2];"
        "mulx %[x3], %[lo], %[t4]; adc %[lo], %[t3];"
        "mov %[x3], %%rdx; mulx %[x1], %[lo], %[t5]; adc %[lo], %[t4];"
        "mulx %[x2], %[lo], %[t6]; adc %[lo], %[t5]; adc $0, %[t6];"
        "mov %[x1], %%rdx; mulx %[x2], %[lo], %%rdx; add %[lo], %[t3]; adc %%rdx, %[t4];"
        "adc $0, %[t5]; adc $0, %[t6]"
        : [t1] "=&r"(low.word[1]), [t2] "=&r"(low.word[2]), [t3] "=&r"(low.word[3]),
          [t4] "=&r"(high.word[0]), [t5] "=&r"(high.word[1]), [t6] "=&r"(high.word[2]),
          [lo] "=&r"(lo)
        : [x0] "rm"(x.word[0]), [x1] "rm"(x.word[1]), [x2] "rm"(x.word[2]), [x3] "rm"(x.word[3])
        : "rdx");
    asm("xor %k[lo], %k[lo];"
        "mov %[x0], %%rdx; mulx %%rdx, %[t0], %[hi]; adcx %[t1], %[t1]; adox %[hi], %[t1];"
        "mov %[x1], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t2], %[t2]; adox %%rdx, %[t2];"
        "adcx %[t3], %[t3]; adox %[hi], %[t3];"
        "mov %[x2], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t4], %[t4]; adox %%rdx, %[t4];"
        "adcx %[t5], %[t5]; adox %[hi], %[t5];"
        "mov %[x3], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t6], %[t6]; adox %%rdx, %[t6];"
        "adcx %[lo], %[hi]; adox %[lo], %[hi]"
        : [t0] "=&r"(low.word[0]), [t1] "+&r"(low.word[1]), [t2] "+&r"(low.word[2]),
          [t3] "+&r"(low.word[3]), [t4] "+&r"(high.word[0]), [t5] "+&r"(high.word[1]),
          [t6] "+&r"(high.word[2]), [lo] "=&r"(lo), [hi] "=&r"(hi)
        : [x0] "rm"(x.word[0]), [x1] "rm"(x.word[1]), [x2] "rm"(x.word[2]), [x3] "rm"(x.word[3])
        : "rdx");
    high.word[3] = hi;
    U512 r;
    put(r, low);
    put(r, high, 4);
    return r;
  }

  template <class Modulus, int N>
  GB_INLINE static UInt<N> reduce_low_half(const UInt<N>& low) {
    auto t = words<N / 2>(low);
    repeat<N / 2>([&](int /*row*/) GB_LAMBDA {
      add_row(t, modulus<Modulus>, t.word[0] * Montgomery<Modulus>::minus_inverse);
    });
    UInt<N> r;
    put(r, t);
    return r;
  }

 private:
  template <int Count>
  struct Words {
    static_assert(Count == 4 || Count == 6);
    u64 word[Count];
  };

  template <int N>
  static constexpr Words<N / 2> constant_words(const UInt<N>& a) {
    return std::bit_cast<Words<N / 2>>(a);
  }

  template <class Modulus>
  static constexpr auto modulus = constant_words(Modulus::value);

  // Computes t + x y, which has one word more than t. Returns the lowest, and leaves the rest in t.
  template <int Count>
  GB_INLINE static u64 add_row(Words<Count>& t, const Words<Count>& x, u64 y) {
    u64 lo = 0;
    u64 hi = 0;
    GB_ASM("xor %k[lo], %k[lo]; mulx \\first, %[lo], %[hi]; adox %[lo], %[t0];"
           GB_UPPER_WORDS("adcx %[hi], \\t; mulx \\x, %[lo], %[hi]; adox %[lo], \\t")
           "mov $0, %k[lo]; adcx %[lo], %[hi]; adox %[lo], %[hi]",
           "+&r", ([lo] "=&r"(lo), [hi] "=&r"(hi)), "d"(y));
    const u64 lowest = t.word[0];
    repeat<Count - 1>([&](int i) GB_LAMBDA { t.word[i] = t.word[i + 1]; });
    t.word[Count - 1] = hi;
    return lowest;
  }

  // Loads word by word, since a wider load of what was just stored in words stalls the processor.
  template <int Count, int N>
  GB_INLINE static Words<Count> words(const UInt<N>& a, int first = 0) {
    Words<Count> r;
    repeat<Count>([&](int i) GB_LAMBDA {
      u64 word = 0;
      std::memcpy(&word, &a[2 * (first + i)], sizeof word);
      r.word[i] = word;
    });
    return r;
  }

  template <int N>
  GB_INLINE static void put(UInt<N>& a, u64 word, int index) {
    std::memcpy(&a[2 * index], &word, sizeof word);
  }

  template <int N, int Count>
  GB_INLINE static void put(UInt<N>& a, const Words<Count>& from, int first = 0) {
    repeat<Count>([&](int i) GB_LAMBDA { put(a, from.word[i], first + i); });
  }
};
// NOLINTEND(misc-const-correctness)
#else
inline constexpr bool has_mulx = false;
class LimbMulx;
#endif

}  // namespace gapsbench
