// Implements the field of integers modulo a prime m of 8 or 12 limbs, in Montgomery form.
//
// An element is always fully reduced, so equal elements have equal limbs. Operands may alias.
// Nothing branches on an element. The inverse of zero is zero.
#pragma once

#include "gapsbench/base/bytes.hpp"
#include "gapsbench/field/block_inverse.hpp"
#include "gapsbench/field/inversions.hpp"
#include "gapsbench/field/limbs.hpp"
#include "gapsbench/field/operation_counter.hpp"
#include "gapsbench/field/packed/shared_inversion.hpp"
#include "gapsbench/field/reductions.hpp"

namespace gapsbench {

// Modulus::value is the prime. Switches is a preset of config/presets.hpp, or a change of one.
// Every type built on this field passes it on as its Config.
template <class Modulus, class Switches>
struct Fp {
  GB_POLICY(ArithPolicy, typename Switches::arith, Switches, limb_count<Modulus>);
  GB_POLICY(ReductionPolicy, typename Switches::reduction, Modulus, Limbs<Switches>);

  using Config = Switches;
  using Prime = Modulus;
  using Integer = Narrow<Modulus>;
  using Bytes = BigEndian<limb_count<Modulus>>;
  using Constants = Montgomery<Modulus>;
  using ForPacks = Fp<Modulus, InPack<Config>>;
  // A rolled loop indexes its operands at run time, so they must lie in memory: see Arg.
  static constexpr bool in_registers =
      Config::operands == Operands::registers && Config::unroll != Unroll::off;

  // With two spare bits, a product of two sums of elements is still below m R.
  static constexpr bool has_room_for_sums = spare_bits<Modulus> >= 2;

  // An unreduced product, which is below m R. Lazy reduction takes the difference of several,
  // and then reduces once.
  struct Wide {
    Double<Modulus> limbs;
  };

  Integer limbs;

  GB_INLINE static Fp one() {
    constexpr Integer value = Constants::one;
    return {value};
  }

  // Converts into Montgomery form. The value must be below the modulus.
  GB_INLINE static Fp from_integer(const Integer& value) {
    constexpr Integer r_squared = Constants::r_squared;
    return multiply_cold(Fp{value}, Fp{r_squared});
  }

  GB_INLINE Integer to_integer() const { return call<false, &leave_montgomery>(*this); }

  // The encoded number must be below the modulus.
  GB_INLINE static Fp decode(const Bytes& bytes) { return from_integer(bytes.decode()); }
  GB_INLINE Bytes encode() const { return Bytes::encode(to_integer()); }

  GB_INLINE static bool is_reduced(const Integer& value) {
    constexpr Integer m = Modulus::value;
    return value < m;
  }

  GB_INLINE bool is_zero() const { return limbs.is_zero(); }
  GB_INLINE friend bool operator==(const Fp& a, const Fp& b) { return a.limbs == b.limbs; }

  GB_INLINE friend Fp select(bool first, const Fp& a, const Fp& b) {
    if constexpr (has_host_limbs<Config>) {
      return {HostLoops::masked_choice(first, a.limbs, b.limbs)};
    } else {
      return {select(first, a.limbs, b.limbs)};
    }
  }

  GB_INLINE Fp operator+(const Fp& b) const {
    record(FieldEvent::addition);
    return call<inline_add, &add>(*this, b);
  }

  GB_INLINE Fp operator-(const Fp& b) const { return call<inline_add, &subtract>(*this, b); }
  GB_INLINE Fp operator*(const Fp& b) const { return call<inline_mul, &multiply>(*this, b); }
  GB_INLINE Fp operator-() const { return Fp{} - *this; }
  GB_INLINE Fp twice() const { return *this + *this; }
  GB_INLINE Fp half() const { return call<inline_add, &halve>(*this); }
  GB_INLINE Fp square() const { return call<inline_mul, &square_of>(*this); }

  template <Inverting How = Inverting::alone>
  GB_INLINE Fp inverse() const {
    if constexpr (How == Inverting::in_block && Config::block_inverse == BlockInverse::on) {
      return invert_in_block<Fp>(*this);
    } else {
      if constexpr (uses_packs<Config>) {
        if (Fp shared = *this; inverted_in_pack(shared)) return shared;
      }
      record(FieldEvent::inversion_starts);
      const Fp r = call<false, &invert>(*this);
      record(FieldEvent::inversion_ends);
      return r;
    }
  }

  // Returns a + b for use as a factor only: if there is room, the sum is left unreduced.
  GB_INLINE static Fp sum_as_factor(Fp a, const Fp& b) {
    if constexpr (has_room_for_sums) {
      record(FieldEvent::addition);
      L::add(a.limbs, b.limbs);
      return a;
    } else {
      return a + b;
    }
  }

  // These return a b - c d and a b - c^2, with one reduction.
  GB_INLINE static Fp product_difference(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
    return call<inline_mul, &minus_product>(a, b, c, d);
  }
  GB_INLINE static Fp product_minus_square(const Fp& a, const Fp& b, const Fp& c) {
    return call<inline_mul, &minus_square>(a, b, c);
  }

  // Multiplies outside the hot loops. This is always a call, to keep the code small.
  GB_INLINE static Fp multiply_cold(const Fp& a, const Fp& b) {
    return call<false, &multiply>(a, b);
  }

  // These two are inlined, whatever the switch `inline` says.
  GB_INLINE static Fp multiply_inlined(const Fp& a, const Fp& b) { return multiply(a, b); }
  GB_INLINE static Fp square_inlined(const Fp& a) { return square_of(a); }

  // The following functions are the parts of lazy reduction. They are always inlined, since a
  // call would cost as much as they save.
  GB_INLINE static Wide product(const Fp& a, const Fp& b) {
    GB_EXPECT(is_factor(a) && is_factor(b));
    record(FieldEvent::product);
    if constexpr (by_additions && std::is_same_v<L, LimbChains>) {
      return {L::product_at_once(a.limbs, b.limbs)};
    } else {
      return {L::product(a.limbs, b.limbs)};
    }
  }

  GB_INLINE static Wide wide_square(const Fp& a) {
    GB_EXPECT(is_reduced(a.limbs));
    record(FieldEvent::square);
    return {L::square(a.limbs)};
  }

  // Returns a - b, plus m R if that is negative.
  GB_INLINE static Wide difference(Wide a, const Wide& b) {
    record(FieldEvent::addition);
    const u32 borrow = L::sub(a.limbs, b.limbs);
    Integer high = a.limbs.template slice<n, n>();
    correct_negative<Modulus, Config>(borrow, high);
    repeat<n>([&](int i) GB_LAMBDA { a.limbs[n + i] = high[i]; });
    return a;
  }

  // Returns (a0 + a1)(b0 + b1) - v0 - v1, given the products v0 = a0 b0 and v1 = a1 b1. If the sums
  // are unreduced, no difference can be negative.
  GB_INLINE static Wide cross_term(const Fp& a0, const Fp& a1, const Fp& b0, const Fp& b1,
                                   const Wide& v0, const Wide& v1) {
    if constexpr (has_room_for_sums) {
      Wide cross = product(sum_as_factor(a0, a1), sum_as_factor(b0, b1));
      record(FieldEvent::addition);
      record(FieldEvent::addition);
      L::sub(cross.limbs, v0.limbs);
      L::sub(cross.limbs, v1.limbs);
      return cross;
    } else {
      return difference(difference(product(a0 + a1, b0 + b1), v0), v1);
    }
  }

  // Returns t / R mod m. OfProduct promises that t is a single product of two elements, which
  // lets the factored reduction skip a comparison.
  template <bool OfProduct = false>
  GB_INLINE static Fp reduce(const Wide& t) {
    GB_EXPECT(is_reduced(t.limbs.template slice<n, n>()));
    record(reduction);
    return {Reducer::template reduce<Modulus, L, OfProduct>(t.limbs)};
  }

 private:
  static constexpr int n = limb_count<Modulus>;
  using L = Limbs<Config>;
  using Reducer = typename Config::reduction;
  using HostLoops = LimbLoops<HostWord, true>;
  static constexpr bool by_additions = Reducer::template by_additions<Modulus>;
  static constexpr FieldEvent reduction =
      by_additions ? FieldEvent::sparse_reduction : FieldEvent::reduction;
  static constexpr bool interleaves = Config::montgomery_order == MontgomeryOrder::interleaved &&
                                      has_room_for_sums && std::is_same_v<L, LimbChains>;
  static constexpr bool inline_add = Config::inline_ >= Inline::add;
  static constexpr bool inline_mul = Config::inline_ >= Inline::fq;

  GB_INLINE static void record(FieldEvent event) {
    OperationCounter<Modulus, Config>::record(event);
  }

  GB_INLINE static bool is_factor(const Fp& a) {
    return is_reduced(has_room_for_sums ? a.limbs.half() : a.limbs);
  }

  GB_INLINE static Fp add(Fp a, const Fp& b) {
    add_and_reduce<Modulus, L>(a.limbs, b.limbs);
    return a;
  }

  GB_INLINE static Fp subtract(Fp a, const Fp& b) {
    record(FieldEvent::addition);
    const u32 borrow = L::sub(a.limbs, b.limbs);
    correct_negative<Modulus, Config>(borrow, a.limbs);
    return a;
  }

  // Half of an odd a is (a - 1) / 2 + (m + 1) / 2, which is below m.
  GB_INLINE static Fp halve(const Fp& a) {
    record(FieldEvent::addition);
    constexpr Integer half_of_one = Modulus::value.half() + Integer::from(1);
    Fp r{HostLoops::shifted_right(a.limbs)};
    L::add(r.limbs, HostLoops::masked_choice(a.limbs.bit(0) != 0, half_of_one, Integer{}));
    return r;
  }

  // Returns a[0] b[0] + a[1] b[1] + ..., for one product of any factors, or two of elements.
  template <int Count>
  GB_INLINE static Fp interleaved_dot(const Integer (&a)[Count], const Integer (&b)[Count]) {
    repeat<Count>([](int /*index*/) GB_LAMBDA { record(FieldEvent::product); });
    record(reduction);
    Fp r{L::template interleaved_dot<Modulus>(a, b)};
    L::template reduce_once<Modulus>(r.limbs, 0);
    return r;
  }

  GB_INLINE static Fp multiply(const Fp& a, const Fp& b) {
    if constexpr (interleaves) {
      GB_EXPECT(is_factor(a) && is_factor(b));
      return interleaved_dot<1>({a.limbs}, {b.limbs});
    } else {
      return reduce<true>(product(a, b));
    }
  }

  GB_INLINE static Fp square_of(const Fp& a) { return reduce<true>(wide_square(a)); }

  GB_INLINE static Fp minus_product(const Fp& a, const Fp& b, const Fp& c, const Fp& d) {
    if constexpr (interleaves) {
      record(FieldEvent::addition);
      constexpr Integer m = Modulus::value;
      Integer minus_d = m;
      L::sub(minus_d, d.limbs);
      return interleaved_dot({a.limbs, c.limbs}, {b.limbs, minus_d});
    } else {
      return reduce(difference(product(a, b), product(c, d)));
    }
  }

  GB_INLINE static Fp minus_square(const Fp& a, const Fp& b, const Fp& c) {
    return reduce(difference(product(a, b), wide_square(c)));
  }

  // The result is fully reduced: reduce_low_half returns m only for a nonzero multiple of m, and no
  // element is one.
  GB_INLINE static Integer leave_montgomery(const Fp& a) {
    GB_EXPECT(is_reduced(a.limbs));
    record(reduction);
    return Reducer::template reduce_low_half<Modulus, L>(a.limbs);
  }

  GB_INLINE static Fp invert(const Fp& a) {
    GB_POLICY(InversePolicy, typename Config::inverse, Fp);
    return Config::inverse::invert(a);
  }
};

}  // namespace gapsbench
