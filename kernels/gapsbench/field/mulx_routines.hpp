// Implements the arithmetic of a prime field as x86-64 routines that go from memory to memory, for
// tower/fp2_routines.hpp. The tower's values never fit a CPU's registers. With limb_mulx.hpp the
// compiler copies them about, and its inlined code overflows the instruction cache.
//
// The modulus m has n words, and R is 2^(64 n). An element is below m, and a factor is any number
// of n words. No branch or address depends on a value.
#pragma once

#include "gapsbench/field/limb_mulx.hpp"

namespace gapsbench {

// The routines need n m < R, which takes two spare bits for 4 words and three for 6.
template <class Modulus>
inline constexpr bool fits_mulx_routines = spare_bits<Modulus> >= limb_count<Modulus> / 4;

template <class Modulus>
class MulxRoutines;

#ifdef GB_ASM
// NOLINTBEGIN(misc-const-correctness): the check does not see what asm writes.
template <class Modulus>
class MulxRoutines {
  static constexpr int n = limb_count<Modulus> / 2;
  static_assert(fits_mulx_routines<Modulus>);

 public:
  using Number = Narrow<Modulus>;

  // A signed sum of products, in two's complement.
  struct Sum {
    u64 word[2 * n + 1];
  };

  // These take and give elements. The result r may be an operand.
  GB_INLINE static void add(Number& r, const Number& a, const Number& b) {
    Words t = load(a);
    add_to(t, b);
    store_corrected(r, t, minus_modulus);
  }

  GB_INLINE static void subtract(Number& r, const Number& a, const Number& b) {
    Words t = load(a);
    subtract_from(t, b);
    store_corrected(r, t, modulus);
  }

  // Sets r to the element K a + Sign b.
  template <int K, int Sign>
  GB_INLINE static void combine(Number& r, const Number& a, const Number& b) {
    static_assert(K >= 0 && K < 128);
    if constexpr (K == 1 && Sign > 0) {
      add(r, a, b);
    } else if constexpr (K == 1) {
      subtract(r, a, b);
    } else {
      u64 top = 0;
      Words t = first_row(top, a, K);
      accumulate<Sign>(t, top, b);
      store_reduced(r, t, top);
    }
  }

  // These give the factors a + b, a - b + m and m - a.
  GB_INLINE static void sum_as_factor(Number& r, const Number& a, const Number& b) {
    Words t = load(a);
    add_to(t, b);
    store(r, t);
  }

  GB_INLINE static void difference_as_factor(Number& r, const Number& a, const Number& b) {
    Words t = load(a);
    add_to(t, modulus);
    subtract_from(t, b);
    store(r, t);
  }

  GB_INLINE static void negative_as_factor(Number& r, const Number& a) {
    Words t = load(modulus);
    subtract_from(t, a);
    store(r, t);
  }

  // Sets r to the element (a b + c d) / R, or a b / R without c and d. The rows of the products and
  // of the reduction alternate, so nothing wide is stored (Longa, 2022). a + c must be at most 3 m,
  // and a b + c d below m R.
  GB_CALL static void multiply(Number& r, const Number& a, const Number& b, const auto&... c_d) {
    Words t;
    repeat<n>([&](int i) GB_LAMBDA {
      u64 top = 0;
      if (i == 0) {
        t = first_row(top, a, word(b, 0));
      } else {
        add_row(t, top, a, word(b, i));
      }
      if constexpr (sizeof...(c_d) > 0) {
        [&](const Number& c, const Number& d) GB_LAMBDA { add_row(t, top, c, word(d, i)); }(c_d...);
      }
      reduce_word(t, top);
    });
    store_corrected(r, t, minus_modulus);
  }

  // Sets r to the product of two factors.
  GB_CALL static void product(Sum& r, const Number& a, const Number& b) {
    u64 top = 0;
    Words t = first_row(top, a, word(b, 0));
    repeat<n>([&](int i) GB_LAMBDA {
      if (i > 0) add_row(t, top, a, word(b, i));
      r.word[i] = shift_down(t, top);
      top = 0;
    });
    repeat<n>([&](int i) GB_LAMBDA { r.word[n + i] = t.word[i]; });
    r.word[2 * n] = 0;
  }

  // Sets r to a + K b, for K of -1 or more. The result r may be an operand.
  template <int K>
  GB_INLINE static void plus_times(Sum& r, const Sum& a, const Sum& b) {
    static_assert(K >= -1);
    u64 t = 0;
    u64 lo = 0;
    u64 hi = 0;
    asm volatile(
        "xor %k[hi], %k[hi]; .set .Lat, 0; .rept %c[count]; mov .Lat(%[a]), %[t];"
        ".if %c[k] == 1; adc .Lat(%[b]), %[t];"
        ".elseif %c[k] == -1; sbb .Lat(%[b]), %[t];"
        ".else; adox %[hi], %[t]; mulx .Lat(%[b]), %[lo], %[hi]; adcx %[lo], %[t]; .endif;"
        "mov %[t], .Lat(%[r]); .set .Lat, .Lat + 8; .endr"
        : [t] "=&r"(t), [lo] "=&r"(lo), [hi] "=&r"(hi)
        : [r] "r"(&r), [a] "r"(&a), [b] "r"(&b), [count] "i"(2 * n + 1), [k] "i"(K),
          "d"(std::int64_t{K})
        : "memory");
  }

  // Sets r to the element s / R. The magnitude of s must be below 240 m R.
  GB_CALL static void reduce(Number& r, const Sum& s) {
    u64 top = 0;
    const Words t = divided_by_radix(top, s);
    store_reduced(r, t, top);
  }

  // Sets r to the element 3 s / R + 2 Sign x, which ends a cyclotomic squaring. The magnitude of s
  // must be below 76 m R.
  template <int Sign>
  GB_CALL static void reduce_tripled(Number& r, const Sum& s, const Number& x) {
    u64 top = 0;
    Words t = divided_by_radix(top, s);
    Number once;
    store(once, t);
    top *= 3;
    repeat<2>([&](int /*index*/) GB_LAMBDA {
      accumulate<Sign>(t, top, x);
      accumulate<1>(t, top, once);
    });
    store_reduced(r, t, top);
  }

 private:
  // A number in registers. Where it needs one more word, that is passed beside it as `top`.
  struct Words {
    u64 word[n];
  };

  static constexpr u64 bias = 256;
  static constexpr Number modulus = Modulus::value;
  static constexpr Number minus_modulus = -modulus;
  static constexpr Number minus_bias_moduli = minus_modulus * Number::from(bias);

  // 2^(-64 Count) mod m
  template <int Count>
  static constexpr Number inverse_power = [] {
    Number power{};
    power[2 * (n - Count)] = 1;
    return Montgomery<Modulus>::multiply(power, Number::from(1));
  }();

  GB_INLINE static u64 word(const Number& a, int i) {
    u64 r = 0;
    std::memcpy(&r, &a[2 * i], sizeof r);
    return r;
  }

  GB_INLINE static Words load(const Number& a) {
    Words t;
    repeat<n>([&](int i) GB_LAMBDA { t.word[i] = word(a, i); });
    return t;
  }

  GB_INLINE static void store(Number& r, const Words& t) {
    repeat<n>([&](int i) GB_LAMBDA {
      const u64 value = t.word[i];
      std::memcpy(&r[2 * i], &value, sizeof value);
    });
  }

  GB_INLINE static void add_to(Words& t, const Number& x) {
    GB_ASM_AT("add (%[x]), %[t0];" GB_UPPER_WORDS("adc \\x, \\t"), "+&r", ());
  }

  GB_INLINE static void subtract_from(Words& t, const Number& x) {
    GB_ASM_AT("sub (%[x]), %[t0];" GB_UPPER_WORDS("sbb \\x, \\t"), "+&r", ());
  }

  // Adds Sign x to (t, top).
  template <int Sign>
  GB_INLINE static void accumulate(Words& t, u64& top, const auto& x) {
    if constexpr (Sign > 0) {
      GB_ASM_AT("add (%[x]), %[t0];" GB_UPPER_WORDS("adc \\x, \\t") "adc $0, %[top]", "+&r",
                ([top] "+&r"(top)));
    } else {
      GB_ASM_AT("sub (%[x]), %[t0];" GB_UPPER_WORDS("sbb \\x, \\t") "sbb $0, %[top]", "+&r",
                ([top] "+&r"(top)));
    }
  }

  // Returns x y, with its highest word in `top`.
  GB_INLINE static Words first_row(u64& top, const Number& x, u64 y) {
    Words t;
    u64 lowest = 0;
    u64 lo = 0;
    GB_ASM_AT("xor %k[lo], %k[lo]; mulx (%[x]), %[lowest], %[t0];" GB_UPPER_WORDS(
                  "mulx \\x, %[lo], \\t; adc %[lo], \\below") "adc $0, \\top",
              "=&r", ([lowest] "=&r"(lowest), [lo] "=&r"(lo)), "d"(y));
    top = t.word[n - 1];
    repeat<n - 1>([&](int i) GB_LAMBDA { t.word[n - 1 - i] = t.word[n - 2 - i]; });
    t.word[0] = lowest;
    return t;
  }

  // Adds x y to (t, top), wrapping around.
  GB_INLINE static void add_row(Words& t, u64& top, const Number& x, u64 y) {
    u64 lo = 0;
    u64 hi = 0;
    GB_ASM_AT("xor %k[lo], %k[lo]; mulx (%[x]), %[lo], %[hi]; adox %[lo], %[t0];"
              GB_UPPER_WORDS("adcx %[hi], \\t; mulx \\x, %[lo], %[hi]; adox %[lo], \\t")
              "mov $0, %k[lo]; adox %[lo], %[top]; adc %[hi], %[top]",
              "+&r", ([top] "+&r"(top), [lo] "=&r"(lo), [hi] "=&r"(hi)), "d"(y));
  }

  // Divides (t, top) by 2^64 into t, and returns the remainder.
  GB_INLINE static u64 shift_down(Words& t, u64 top) {
    const u64 lowest = t.word[0];
    repeat<n - 1>([&](int i) GB_LAMBDA { t.word[i] = t.word[i + 1]; });
    t.word[n - 1] = top;
    return lowest;
  }

  // Divides (t, top) by 2^64 modulo m, into t.
  GB_INLINE static void reduce_word(Words& t, u64 top) {
    add_row(t, top, modulus, t.word[0] * Montgomery<Modulus>::minus_inverse);
    shift_down(t, top);
  }

  // Returns a signed number that is s / R modulo m, with its highest word in `top`. Each row of a
  // Montgomery reduction waits for the one before. So only the last row is such a one, and the
  // others move a low word up by multiplying it with a constant. Their sum is below 2^64 n m.
  GB_INLINE static Words divided_by_radix(u64& top, const Sum& s) {
    Words t{{s.word[n - 1]}};
    top = 0;
    repeat<n - 1>([&](auto i) GB_LAMBDA {
      add_row(t, top, inverse_power<n - 1 - decltype(i)::value>, s.word[i]);
    });
    reduce_word(t, top);
    top = s.word[2 * n];
    accumulate<1>(t, top, *reinterpret_cast<const u64(*)[n]>(s.word + n));
    return t;
  }

  // Stores t + y if that carries, and otherwise t. With y = -m this reduces a number below 2 m, and
  // with y = m one within m of zero.
  GB_INLINE static void store_corrected(Number& r, Words t, const Number& y) {
    store(r, t);
    const Number& x = r;
    GB_ASM_AT("add (%[y]), %[t0];" GB_UPPER_WORDS(
                  "adc \\at(%[y]), \\t") "cmovnc (%[x]), %[t0];" GB_UPPER_WORDS("cmovnc \\x, \\t"),
              "+&r", (), [y] "r"(&y), "m"(y));
    store(r, t);
  }

  // Stores the element of a signed number (t, top), whose magnitude is below `bias` moduli. It
  // takes off the nearest multiple of m, which the top bits tell well enough.
  GB_INLINE static void store_reduced(Number& r, Words t, u64 top) {
    // A unit is about m / 2^16, and its ratio to m has 32 fractional bits.
    constexpr int shift = 48 - spare_bits<Modulus>;
    constexpr u64 top_of_m = u64{modulus[2 * n - 1]} << 32 | modulus[2 * n - 2];
    constexpr auto unit_over_m = static_cast<u64>((u128{1} << (shift + 32)) / top_of_m);
    const u64 units = top << (64 - shift) | t.word[n - 1] >> shift;
    const u64 factor = ((bias << 32) + (u64{1} << 31) - units * unit_over_m) >> 32;
    GB_EXPECT(factor <= 2 * bias);
    add_to(t, minus_bias_moduli);
    add_row(t, top, modulus, factor);
    store_corrected(r, t, modulus);
  }
};
// NOLINTEND(misc-const-correctness)
#endif

}  // namespace gapsbench
