// Defines the value types of variants/operations.yaml, each with the rule that its values must
// meet.
//
// A type with a rule has check<Backend>(value, given), which gets a value inside its record. If the
// value is bad, the check puts a harmless one in its place, so that the kernel can run as usual. A
// value may be a secret, so a check branches only on its verdicts, which the item's status reveals.
#pragma once

#include "gapsbench/base/secrets.hpp"
#include "gapsbench/batch/schema.hpp"
#include "gapsbench/config/presets.hpp"
#include "gapsbench/curve/membership.hpp"
#include "gapsbench/curve/multiply.hpp"
#include "gapsbench/curve/p256.hpp"
#include "gapsbench/curve/sm2.hpp"
#include "gapsbench/pairing/pairing.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench::batch {

// The switches of the checks: those of `hardened`, but with little code, and for any processor.
template <Backend B>
struct CheckConfig : presets::Hardened<presets::any, B> {
  static constexpr auto inline_ = Inline::add;
  static constexpr auto cpu_mul = CpuMul::plain;
  using fq2_mul = Fq2Mul::karatsuba;
  using fq6_mul = Fq6Mul::karatsuba;
  using formulas = Formulas::usual;
  using t_power = TPower::naf;
};

constexpr u32 blame(std::initializer_list<Status> codes) {
  u32 bits = 0;
  for (const Status code : codes) bits |= 1U << static_cast<u32>(code);
  return bits;
}

// A type whose values need no arithmetic to be checked.
template <Kind K, u32 Size, u32 Least = 0, Trait T = Trait::none, u32 BlamedFor = 0>
struct Plain {
  static constexpr Field field{K, Size, Least, T, BlamedFor};
  static constexpr bool has_check = false;
};

template <class Modulus>
struct BelowQ : Modulus {
  static constexpr const char* range = "holds a number that is not below q";
};

template <class Order>
struct BelowN : Order {
  static constexpr const char* range = "is not below N";
};

// SM2's signer divides by 1 + key.
struct BelowSm2Limit {
  static constexpr U256 value = sm2::N::value - U256::from(1);
  static constexpr const char* range = "is not below N - 1";
};

// Count big-endian numbers, each below the Bound. With Nonzero, they are not all zero.
template <class Bound, int Count = 1, bool Nonzero = false>
struct Numbers {
  using Number = UInt<limb_count<Bound>>;
  using Bytes = BigEndian<limb_count<Bound>>;
  static constexpr Field field{.size = sizeof(Bytes) * Count, .range = Bound::range};
  static constexpr bool has_check = true;

  template <Backend>
  GB_INLINE static Status check(u8* value, bool /*given*/) {
    constexpr Number bound = Bound::value;
    auto* numbers = reinterpret_cast<Bytes*>(value);
    bool below = true;
    bool zero = Nonzero;
    GB_ROLLED
    for (int i = 0; i < Count; ++i) {
      const Number number = numbers[i].decode();
      below = both(below, number < bound);
      zero = both(zero, number.is_zero());
    }
    if (declassified(both(below, !zero))) return Status::ok;
    GB_ROLLED
    for (int i = 0; i < Count; ++i)
      numbers[i] = Bytes::encode(Number::from(i == Count - 1 ? 1 : 0));
    return declassified(below) ? Status::zero : Status::out_of_range;
  }
};

// A group, with the modulus and the count of the numbers that encode one of its elements.
template <template <class> class G, class Modulus, int Count>
struct Encoded {
  template <Backend B>
  using Group = G<CheckConfig<B>>;
  template <bool Nonzero>
  using Coordinates = Numbers<BelowQ<Modulus>, Count, Nonzero>;
};

// The three groups of a pairing curve, for any Config.
template <class Curve>
struct GroupsOf {
  template <class Config>
  using First = G1<Curve, Config>;
  template <class Config>
  using Second = G2<Curve, Config>;
  template <class Config>
  using Target = Gt<Curve, Config>;
};

template <class Curve>
struct InG1 : Encoded<GroupsOf<Curve>::template First, BaseModulus<Curve>, 2> {
  static constexpr const char* title = "G1";
};

template <class Curve>
struct InG2 : Encoded<GroupsOf<Curve>::template Second, BaseModulus<Curve>, 4> {
  static constexpr const char* title = "G2";
};

template <class Curve>
struct InGt : Encoded<GroupsOf<Curve>::template Target, BaseModulus<Curve>, 12> {
  static constexpr const char* title = "GT";
};

struct OnSm2 : Encoded<sm2::Curve, sm2::Q, 2> {
  static constexpr const char* title = "the curve of SM2";
};

struct OnP256 : Encoded<p256::Curve, p256::Q, 2> {
  static constexpr const char* title = "the curve P-256";
};

template <class G>
GB_INLINE auto& element_at(void* value) {
  return *static_cast<typename G::Entry::Bytes*>(value);
}

// An element of a group. With Finite, it is not the point at infinity.
template <class Set, bool Finite = false>
struct Member {
  using In = Set;
  using Coordinates = typename Set::template Coordinates<Finite>;
  static constexpr Field field{
      .size = Coordinates::field.size, .range = Coordinates::field.range, .group = Set::title};
  static constexpr bool has_check = true;

  template <Backend B>
  GB_INLINE static Status check(u8* value, bool given) {
    using G = typename Set::template Group<B>;
    auto& element = element_at<G>(value);
    const Status range = Coordinates::template check<B>(value, given);
    if (range == Status::ok && is_in<G>(element)) return Status::ok;
    if constexpr (G::multiplicative) {
      element = G::identity().encode();
    } else {
      element = G::generator().encode();
    }
    if (range == Status::ok) return Status::not_in_group;
    return range == Status::zero ? Status::at_infinity : range;
  }

 private:
  template <class G>
  GB_INLINE static bool is_in(const typename G::Entry::Bytes& element) {
    return declassified(is_member<G>(G::Entry::decode(element)));
  }
};

// Up to Most points that are joined in one string. The kernel itself checks them.
template <class Point, u32 Most>
struct PointList {
  static constexpr Field field{.kind = Kind::string,
                               .size = Most * Point::field.size,
                               .range = Point::field.range,
                               .group = Point::field.group};
  static constexpr bool has_check = false;
};

// A list of points that all items share. Its check gets the word with the string's length.
template <class Point, u32 Most>
struct SharedPointList : PointList<Point, Most> {
  static constexpr bool has_check = true;

  template <Backend B>
  static Status check(u8* value, bool given) {
    const u32 bytes = *reinterpret_cast<const u32*>(value);
    Status status = bytes % Point::field.size == 0 ? Status::ok : Status::partial_point;
    for (u32 at = 0; at < bytes && status == Status::ok; at += Point::field.size) {
      status = Point::template check<B>(value + record_step + at, given);
    }
    return status;
  }
};

constexpr Field with_trait(Field field, Trait trait) {
  field.trait = trait;
  return field;
}

// The base of a table, which is the group's generator if it is left out.
template <class Type>
struct OrGenerator {
  static constexpr Field field = with_trait(Type::field, Trait::optional);
  static constexpr bool has_check = true;

  template <Backend B>
  static Status check(u8* value, bool given) {
    using G = typename Type::In::template Group<B>;
    if (given) return Type::template check<B>(value, given);
    if constexpr (G::multiplicative) {
      using First = G1<typename G::Curve, CheckConfig<B>>;
      using Second = G2<typename G::Curve, CheckConfig<B>>;
      element_at<G>(value) = pairing(First::generator(), Second::generator()).encode();
    } else {
      element_at<G>(value) = G::generator().encode();
    }
    return Status::ok;
  }
};

// SM9's g: the pairing of the master public key before it with the other group's generator.
template <class MasterPublic>
struct DerivedG {
  static constexpr Field field{.size = 384, .trait = Trait::derived};
  static constexpr bool has_check = true;

  template <Backend B>
  static Status check(u8* value, bool /*given*/) {
    using G = typename MasterPublic::In::template Group<B>;
    const auto key = G::Entry::decode(element_at<G>(value - MasterPublic::field.size));
    auto& g = element_at<sm9::Gt<CheckConfig<B>>>(value);
    if constexpr (std::is_same_v<typename MasterPublic::In, InG1<sm9::Curve>>) {
      g = pairing(key, sm9::G2<CheckConfig<B>>::generator()).encode();
    } else {
      g = pairing(sm9::G1<CheckConfig<B>>::generator(), key).encode();
    }
    return Status::ok;
  }
};

// The public key of the SM2 private key before it. It is derived if it is left out.
struct Sm2PublicKey {
  using Point = Member<OnSm2, true>;
  static constexpr Field field = with_trait(Point::field, Trait::public_key);
  static constexpr bool has_check = true;

  template <Backend B>
  GB_INLINE static Status check(u8* value, bool given) {
    using G = OnSm2::Group<B>;
    const Status status = given ? Point::check<B>(value, given) : Status::ok;
    if (status != Status::ok) return status;
    const U256 key = reinterpret_cast<const Bytes32*>(value)[-1].decode();
    const auto own = declassified(multiply<G>(G::generator(), key).encode());
    auto& point = element_at<G>(value);
    const bool same = own.x.decode() == point.x.decode() && own.y.decode() == point.y.decode();
    point = own;
    return same || !given ? Status::ok : Status::wrong_public_key;
  }
};

inline constexpr u32 max_message_bytes = 1U << 24;

namespace types {

// Each pairing curve has these types.
template <class Curve>
using scalar = Numbers<BelowN<GroupOrder<Curve>>>;
template <class Curve>
using fq = Numbers<BelowQ<BaseModulus<Curve>>>;
template <class Curve>
using fq2 = Numbers<BelowQ<BaseModulus<Curve>>, 2>;
template <class Curve>
using fq6 = Numbers<BelowQ<BaseModulus<Curve>>, 6>;
template <class Curve>
using fq12 = Numbers<BelowQ<BaseModulus<Curve>>, 12>;
template <class Curve>
using fq12_unit = Numbers<BelowQ<BaseModulus<Curve>>, 12, true>;
template <class Curve>
using g1 = Member<InG1<Curve>>;
template <class Curve>
using g2 = Member<InG2<Curve>>;
template <class Curve>
using gt = Member<InGt<Curve>>;
template <class Curve>
using g1_untrusted = Plain<Kind::fixed, g1<Curve>::field.size>;
template <class Curve>
using g2_untrusted = Plain<Kind::fixed, g2<Curve>::field.size>;
template <class Curve>
using gt_untrusted = Plain<Kind::fixed, gt<Curve>::field.size>;
template <class Curve>
using g1_list = PointList<g1<Curve>, 1024>;
template <class Curve>
using g2_list = PointList<g2<Curve>, 1024>;
template <class Curve>
using g2_shared_list = SharedPointList<g2<Curve>, 8>;

using secret = Numbers<BelowN<sm9::N>, 1, true>;
using g1_key = Member<InG1<sm9::Curve>, true>;
using g2_key = Member<InG2<sm9::Curve>, true>;
using g1_user_key = g1_key;
using g2_user_key = g2_key;
using point_received = g1_key;

using sm2_fq = Numbers<BelowQ<sm2::Q>>;
using sm2_scalar = Numbers<BelowN<sm2::N>>;
using sm2_secret = Numbers<BelowN<sm2::N>, 1, true>;
using sm2_signing_key = Numbers<BelowSm2Limit, 1, true>;
using sm2_point = Member<OnSm2>;
using sm2_public = Sm2PublicKey;
using sm2_received = Member<OnSm2, true>;

using p256_fq = Numbers<BelowQ<p256::Q>>;
using p256_scalar = Numbers<BelowN<p256::N>>;
using p256_secret = Numbers<BelowN<p256::N>, 1, true>;
using p256_point = Member<OnP256>;
using p256_received = Member<OnP256, true>;

using hash = Plain<Kind::fixed, 32>;
using digest = hash;
using words = Plain<Kind::fixed, 64>;
using block = Plain<Kind::fixed, 16>;
using counter = Plain<Kind::fixed, 16, 0, Trait::counter>;
using blocks = Plain<Kind::fixed, 16, 0, Trait::whole_blocks>;
using stream = Plain<Kind::fixed, 16, 0, Trait::partial_block>;

using identity = Plain<Kind::string, 1U << 16, 0, Trait::none, blame({Status::no_user_key})>;
using sm2_identity = Plain<Kind::string, (1U << 13) - 1>;  // Z_A has its bits' count in two bytes.
using message = Plain<Kind::string, max_message_bytes>;
// A ciphertext also has C1, C3 and a block of padding.
using ciphertext =
    Plain<Kind::string, max_message_bytes + 112, 0, Trait::none,
          blame({Status::bad_point, Status::bad_length, Status::bad_tag, Status::bad_padding})>;
// The kernels check the range of a nonce.
using nonce = Plain<Kind::string, 32, 32, Trait::optional, blame({Status::bad_nonce})>;
using confirmation =
    Plain<Kind::string, 32, 32, Trait::optional, blame({Status::bad_confirmation})>;

using verdict = Plain<Kind::word, 1>;

struct hid : Plain<Kind::word, 0> {
  static constexpr Field field{.kind = Kind::word, .size = 255, .range = "is not one byte"};
};

struct length : Plain<Kind::word, 0> {
  static constexpr Field field{.kind = Kind::word,
                               .size = max_message_bytes,
                               .least = 1,
                               .range = "is not between 1 and 16,777,216"};
};

struct cipher : Plain<Kind::word, 0> {
  static constexpr Field field{.kind = Kind::word, .size = 1, .range = "is neither stream nor sm4"};
};

struct role : Plain<Kind::word, 0> {
  static constexpr Field field{
      .kind = Kind::word, .size = 1, .range = "is neither initiator nor responder"};
};

}  // namespace types
}  // namespace gapsbench::batch
