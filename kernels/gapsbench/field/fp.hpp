// Implements the field of integers modulo a prime m of exactly 256 bits, in Montgomery form.
//
// An element is always fully reduced, so equal elements have equal limbs. Operands may alias.
// Nothing branches on an element. The inverse of zero is zero.
#pragma once

#include "gapsbench/base/bytes.hpp"
#include "gapsbench/field/inversions.hpp"
#include "gapsbench/field/limbs.hpp"
#include "gapsbench/field/operation_counter.hpp"
#include "gapsbench/field/reductions.hpp"

namespace gapsbench {

// Modulus::value is the prime. Switches is a preset of config/presets.hpp, or a change of one.
// Every type built on this field passes it on as its Config.
template <class Modulus, class Switches>
struct Fp {
  GB_POLICY(ArithPolicy, typename Switches::arith, Switches);
  GB_POLICY(ReductionPolicy, typename Switches::reduction, Modulus, Limbs<Switches>);

  using Config = Switches;
  using Prime = Modulus;
  using Bytes = Bytes32;
  using Constants = Montgomery<Modulus>;
  // A rolled loop indexes its operands at run time, so they must lie in memory: see Arg.
  static constexpr bool in_registers =
      Config::operands == Operands::registers && Config::unroll != Unroll::off;

  // An unreduced product, which is below m 2^256. Lazy reduction takes the difference of several,
  // and then reduces once.
  struct Wide {
    U512 limbs;
  };

  U256 limbs;

  GB_INLINE static Fp one() {
    constexpr U256 value = Constants::one;
    return {value};
  }

  // Converts into Montgomery form. The value must be below the modulus.
  GB_INLINE static Fp from_integer(const U256& value) {
    constexpr U256 r_squared = Constants::r_squared;
    return multiply_cold(Fp{value}, Fp{r_squared});
  }

  GB_INLINE U256 to_integer() const { return call<false, &leave_montgomery>(*this); }

  // The encoded number must be below the modulus.
  GB_INLINE static Fp decode(const Bytes& bytes) { return from_integer(bytes.decode()); }
  GB_INLINE Bytes encode() const { return Bytes::encode(to_integer()); }

  GB_INLINE static bool is_reduced(const U256& value) {
    constexpr U256 m = Modulus::value;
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

  GB_INLINE Fp inverse() const {
    record(FieldEvent::inversion_starts);
    const Fp r = call<false, &invert>(*this);
    record(FieldEvent::inversion_ends);
    return r;
  }

  // Multiplies outside the hot loops. This is always a call, to keep the code small.
  GB_INLINE static Fp multiply_cold(const Fp& a, const Fp& b) {
    return call<false, &multiply>(a, b);
  }

  // These two are inlined, whatever the switch `inline` says.
  GB_INLINE static Fp multiply_inlined(const Fp& a, const Fp& b) { return multiply(a, b); }
  GB_INLINE static Fp square_inlined(const Fp& a) { return square_of(a); }

  // The following four functions are the parts of lazy reduction. They are always inlined, since a
  // call would cost as much as they save.
  GB_INLINE static Wide product(const Fp& a, const Fp& b) {
    GB_EXPECT(is_reduced(a.limbs) && is_reduced(b.limbs));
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

  // Returns a - b, plus m 2^256 if that is negative.
  GB_INLINE static Wide difference(Wide a, const Wide& b) {
    record(FieldEvent::addition);
    const u32 borrow = L::sub(a.limbs, b.limbs);
    U256 high = a.limbs.template slice<8, 8>();
    correct_negative<Modulus, Config>(borrow, high);
    repeat<8>([&](int i) GB_LAMBDA { a.limbs[8 + i] = high[i]; });
    return a;
  }

  // Returns t / 2^256 mod m. OfProduct promises that t is a single product of two elements, which
  // lets the factored reduction skip a comparison.
  template <bool OfProduct = false>
  GB_INLINE static Fp reduce(const Wide& t) {
    GB_EXPECT(is_reduced(t.limbs.template slice<8, 8>()));
    record(reduction);
    return {Reducer::template reduce<Modulus, L, OfProduct>(t.limbs)};
  }

 private:
  using L = Limbs<Config>;
  using Reducer = typename Config::reduction;
  using HostLoops = LimbLoops<HostWord, true>;
  static constexpr bool by_additions = Reducer::template by_additions<Modulus>;
  static constexpr FieldEvent reduction =
      by_additions ? FieldEvent::sparse_reduction : FieldEvent::reduction;
  static constexpr bool inline_add = Config::inline_ >= Inline::add;
  static constexpr bool inline_mul = Config::inline_ >= Inline::fq;

  GB_INLINE static void record(FieldEvent event) {
    OperationCounter<Modulus, Config>::record(event);
  }

  GB_INLINE static Fp add(Fp a, const Fp& b) {
    const u32 carry = L::add(a.limbs, b.limbs);
    L::template reduce_once<Modulus>(a.limbs, carry);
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
    constexpr U256 half_of_one = Modulus::value.half() + U256::from(1);
    Fp r{HostLoops::shifted_right(a.limbs)};
    L::add(r.limbs, HostLoops::masked_choice(a.limbs.bit(0) != 0, half_of_one, {}));
    return r;
  }

  GB_INLINE static Fp multiply(const Fp& a, const Fp& b) { return reduce<true>(product(a, b)); }

  GB_INLINE static Fp square_of(const Fp& a) { return reduce<true>(wide_square(a)); }

  // The result is fully reduced: reduce_low_half returns m only for a nonzero multiple of m, and no
  // element is one.
  GB_INLINE static U256 leave_montgomery(const Fp& a) {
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
