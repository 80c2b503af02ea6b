// Implements the limb arithmetic that limbs.hpp specifies, in assembly for x86-64 with BMI2 and
// ADX. mulx leaves the flags alone, and adox and adcx each use a flag of their own, so the low and
// the high halves of a row's products form two interleaved carry chains. Compilers do not generate
// such code.
#pragma once

#include <cstring>

#include "gapsbench/field/montgomery.hpp"

namespace gapsbench {

// The host code of a CUDA unit is built for any x86-64, so it must check the processor's features
// before it calls these functions.
#if defined(__x86_64__) && !defined(__CUDA_ARCH__) && \
    (defined(__CUDACC__) || (defined(__BMI2__) && defined(__ADX__)))
inline constexpr bool has_mulx = true;

// NOLINTBEGIN(misc-const-correctness): the check does not see what asm writes.
class LimbMulx {
 public:
  GB_INLINE static u32 add(U256& a, const U256& b) {
    auto [a0, a1, a2, a3] = words(a);
    const Words y = words(b);
    bool carry = false;
    asm("add %5, %0; adc %6, %1; adc %7, %2; adc %8, %3"
        : "+&r"(a0), "+&r"(a1), "+&r"(a2), "+&r"(a3), "=@ccc"(carry)
        : "rm"(y.w0), "rm"(y.w1), "rm"(y.w2), "rm"(y.w3));
    put(a, 0, {a0, a1, a2, a3});
    return carry ? 1 : 0;
  }

  template <int N>
  GB_INLINE static u32 sub(UInt<N>& a, const UInt<N>& b) {
    u32 mask = 0;
    auto [a0, a1, a2, a3] = words(a);
    const Words y = words(b);
    asm("sub %5, %0; sbb %6, %1; sbb %7, %2; sbb %8, %3; sbb %4, %4"
        : "+&r"(a0), "+&r"(a1), "+&r"(a2), "+&r"(a3), "+r"(mask)
        : "rm"(y.w0), "rm"(y.w1), "rm"(y.w2), "rm"(y.w3));
    put(a, 0, {a0, a1, a2, a3});
    if constexpr (N == 16) {
      auto [a4, a5, a6, a7] = words(a, 8);
      const Words z = words(b, 8);
      asm("neg %4; sbb %5, %0; sbb %6, %1; sbb %7, %2; sbb %8, %3; sbb %4, %4"
          : "+&r"(a4), "+&r"(a5), "+&r"(a6), "+&r"(a7), "+&r"(mask)
          : "rm"(z.w0), "rm"(z.w1), "rm"(z.w2), "rm"(z.w3));
      put(a, 8, {a4, a5, a6, a7});
    }
    return mask;
  }

  template <class Modulus>
  GB_INLINE static void add_modulus_if(u32 mask, U256& a) {
    constexpr Words m = modulus<Modulus>;
    const auto wide = static_cast<u64>(static_cast<std::int32_t>(mask));
    U256 addend;
    put(addend, 0, {m.w0 & wide, m.w1 & wide, m.w2 & wide, m.w3 & wide});
    add(a, addend);
  }

  template <class Modulus>
  GB_INLINE static void reduce_once(U256& a, u32 carry) {
    const Words& m = modulus<Modulus>;
    const Words x = words(a);
    auto [d0, d1, d2, d3] = x;
    asm("sub %5, %0; sbb %6, %1; sbb %7, %2; sbb %8, %3; sbb $0, %4;"
        "cmovc %9, %0; cmovc %10, %1; cmovc %11, %2; cmovc %12, %3"
        : "+&r"(d0), "+&r"(d1), "+&r"(d2), "+&r"(d3), "+&r"(carry)
        : "m"(m.w0), "m"(m.w1), "m"(m.w2), "m"(m.w3), "rm"(x.w0), "rm"(x.w1), "rm"(x.w2),
          "rm"(x.w3));
    put(a, 0, {d0, d1, d2, d3});
  }

  GB_INLINE static U512 product(const U256& a, const U256& b) {
    const Words x = words(a);
    const Words y = words(b);
    Words low;
    Words high;
    u64 half = 0;
    asm("mulx %7, %0, %1; mulx %8, %5, %2; add %5, %1; mulx %9, %5, %3; adc %5, %2;"
        "mulx %10, %5, %4; adc %5, %3; adc $0, %4"
        : "=&r"(low.w0), "=&r"(high.w0), "=&r"(high.w1), "=&r"(high.w2), "=&r"(high.w3), "=&r"(half)
        : "d"(y.w0), "rm"(x.w0), "rm"(x.w1), "rm"(x.w2), "rm"(x.w3));
    low.w1 = add_row(high, x, y.w1);
    low.w2 = add_row(high, x, y.w2);
    low.w3 = add_row(high, x, y.w3);
    return joined(low, high);
  }

  // Sums the six word products below the diagonal. Then one carry chain doubles that sum, while the
  // other adds the squares on the diagonal.
  GB_INLINE static U512 square(const U256& a) {
    const Words x = words(a);
    Words low;
    Words high;
    u64 lo = 0;
    u64 hi = 0;
    asm("mov %[x0], %%rdx; mulx %[x1], %[t1], %[t2]; mulx %[x2], %[lo], %[t3]; add %[lo], %[t2];"
        "mulx %[x3], %[lo], %[t4]; adc %[lo], %[t3];"
        "mov %[x3], %%rdx; mulx %[x1], %[lo], %[t5]; adc %[lo], %[t4];"
        "mulx %[x2], %[lo], %[t6]; adc %[lo], %[t5]; adc $0, %[t6];"
        "mov %[x1], %%rdx; mulx %[x2], %[lo], %%rdx; add %[lo], %[t3]; adc %%rdx, %[t4];"
        "adc $0, %[t5]; adc $0, %[t6]"
        : [t1] "=&r"(low.w1), [t2] "=&r"(low.w2), [t3] "=&r"(low.w3), [t4] "=&r"(high.w0),
          [t5] "=&r"(high.w1), [t6] "=&r"(high.w2), [lo] "=&r"(lo)
        : [x0] "rm"(x.w0), [x1] "rm"(x.w1), [x2] "rm"(x.w2), [x3] "rm"(x.w3)
        : "rdx");
    asm("xor %k[lo], %k[lo];"
        "mov %[x0], %%rdx; mulx %%rdx, %[t0], %[hi]; adcx %[t1], %[t1]; adox %[hi], %[t1];"
        "mov %[x1], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t2], %[t2]; adox %%rdx, %[t2];"
        "adcx %[t3], %[t3]; adox %[hi], %[t3];"
        "mov %[x2], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t4], %[t4]; adox %%rdx, %[t4];"
        "adcx %[t5], %[t5]; adox %[hi], %[t5];"
        "mov %[x3], %%rdx; mulx %%rdx, %%rdx, %[hi]; adcx %[t6], %[t6]; adox %%rdx, %[t6];"
        "adcx %[lo], %[hi]; adox %[lo], %[hi]"
        : [t0] "=&r"(low.w0), [t1] "+&r"(low.w1), [t2] "+&r"(low.w2), [t3] "+&r"(low.w3),
          [t4] "+&r"(high.w0), [t5] "+&r"(high.w1), [t6] "+&r"(high.w2), [lo] "=&r"(lo),
          [hi] "=&r"(hi)
        : [x0] "rm"(x.w0), [x1] "rm"(x.w1), [x2] "rm"(x.w2), [x3] "rm"(x.w3)
        : "rdx");
    high.w3 = hi;
    return joined(low, high);
  }

  template <class Modulus>
  GB_INLINE static U256 reduce_low_half(const U256& low) {
    Words t = words(low);
    repeat<4>([&](int /*row*/) GB_LAMBDA {
      add_row(t, modulus<Modulus>, t.w0 * Montgomery<Modulus>::minus_inverse);
    });
    U256 r;
    put(r, 0, t);
    return r;
  }

 private:
  struct Words {
    u64 w0, w1, w2, w3;
  };

  template <class Modulus>
  static constexpr Words modulus = [] {
    const auto word = [](int i) { return u64{Modulus::value[i + 1]} << 32 | Modulus::value[i]; };
    return Words{word(0), word(2), word(4), word(6)};
  }();

  // Computes the five words of t + x y. Returns the lowest, and leaves the other four in t.
  GB_INLINE static u64 add_row(Words& t, const Words& x, u64 y) {
    auto [t0, t1, t2, t3] = t;
    u64 lo = 0;
    u64 hi = 0;
    asm("xor %k4, %k4;"
        "mulx %7, %4, %5; adox %4, %0; adcx %5, %1; mulx %8, %4, %5; adox %4, %1; adcx %5, %2;"
        "mulx %9, %4, %5; adox %4, %2; adcx %5, %3; mulx %10, %4, %5; adox %4, %3;"
        "mov $0, %k4; adcx %4, %5; adox %4, %5"
        : "+&r"(t0), "+&r"(t1), "+&r"(t2), "+&r"(t3), "=&r"(lo), "=&r"(hi)
        : "d"(y), "rm"(x.w0), "rm"(x.w1), "rm"(x.w2), "rm"(x.w3));
    t = {t1, t2, t3, hi};
    return t0;
  }

  // Loads word by word, since a wider load of what was just stored in words stalls the processor.
  template <int N>
  GB_INLINE static Words words(const UInt<N>& a, int first = 0) {
    const auto get = [&](int i) GB_LAMBDA {
      u64 word = 0;
      std::memcpy(&word, &a[first + i], sizeof word);
      return word;
    };
    return {get(0), get(2), get(4), get(6)};
  }

  template <int N>
  GB_INLINE static void put(UInt<N>& a, int first, const Words& from) {
    const auto set = [&](int i, u64 word)
                         GB_LAMBDA { std::memcpy(&a[first + i], &word, sizeof word); };
    set(0, from.w0);
    set(2, from.w1);
    set(4, from.w2);
    set(6, from.w3);
  }

  GB_INLINE static U512 joined(const Words& low, const Words& high) {
    U512 t;
    put(t, 0, low);
    put(t, 8, high);
    return t;
  }
};
// NOLINTEND(misc-const-correctness)
#else
inline constexpr bool has_mulx = false;
class LimbMulx;
#endif

}  // namespace gapsbench
