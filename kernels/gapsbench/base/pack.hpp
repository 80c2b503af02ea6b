// Defines the types of a pack: eight items that a CPU computes at once, one in each lane of its
// vectors. pack_scheduler.hpp gathers the items, and field/packed/ has their arithmetic.
//
// Code that is generic in its field computes a pack if its Config is an InPack. A test such as
// is_zero() then gives a LaneMask in place of a bool, so the code can select by it, but not branch.
#pragma once

#include "gapsbench/base/uint.hpp"
#include "gapsbench/config/switches.hpp"

namespace gapsbench {

inline constexpr int pack_lanes = 8;

#if defined(__AVX512F__) && defined(__AVX512IFMA__) && !defined(__CUDACC__)
inline constexpr bool has_ifma = true;
#else
inline constexpr bool has_ifma = false;
#endif

// Whether items of this Config are gathered into packs. Packs have their own limbs and reduction,
// and they keep no secrets.
template <class Config>
inline constexpr bool uses_packs =
    (Config::cpu_pack == CpuPack::model || (Config::cpu_pack == CpuPack::ifma && has_ifma)) &&
    Config::cpu_limbs == 64 && Config::team != Team::always && Config::wipe == Wipe::off &&
    std::is_same_v<typename Config::arith, Arith::ptx> &&
    std::is_same_v<typename Config::reduction, Reduction::generic> &&
    std::is_same_v<typename Config::lookup, Lookup::indexed> &&
    std::is_same_v<typename Config::addition, Addition::branching>;

// The switches by which a pack computes. These are its items', except that reduction is always
// lazy: sums of products then need no carries.
template <class Config>
struct InPack : Config {
  template <class Value, class New, class... Old>
  using Replace = std::conditional_t<(std::is_same_v<Value, Old> || ...), New, Value>;

  using OfItems = Config;
  static constexpr auto cpu_pack = CpuPack::off;
  static constexpr auto cpu_mul = CpuMul::plain;
  static constexpr auto inline_ = Inline::add;
  static constexpr auto point_y = PointY::lazy;
  using fq2_mul = Replace<typename Config::fq2_mul, Fq2Mul::lazy, Fq2Mul::karatsuba>;
  using fq6_mul = Replace<typename Config::fq6_mul, Fq6Mul::lazy, Fq6Mul::karatsuba>;
  using sparse_mul = Replace<typename Config::sparse_mul, SparseMul::lazy, SparseMul::karatsuba>;
  using formulas =
      Replace<typename Config::formulas, Formulas::usual, Formulas::flat, Formulas::guess>;
};

// Whether the field, group or element T is that of a pack.
template <class T>
concept IsPacked = requires { typename T::Config::OfItems; };

// One truth value for each lane.
struct LaneMask {
  std::uint8_t bits;

  bool operator==(const LaneMask&) const = default;
  LaneMask operator!() const { return {static_cast<std::uint8_t>(~bits)}; }
};

inline LaneMask both(LaneMask a, LaneMask b) {
  return {static_cast<std::uint8_t>(a.bits & b.bits)};
}

inline LaneMask either(LaneMask a, LaneMask b) {
  return {static_cast<std::uint8_t>(a.bits | b.bits)};
}

// The result of a test on a T.
template <class T>
using Flag = std::conditional_t<IsPacked<T>, LaneMask, bool>;

// Returns a Flag that has this value in every lane.
template <class T>
GB_INLINE Flag<T> uniform_flag(bool value) {
  if constexpr (IsPacked<T>) {
    return {static_cast<std::uint8_t>(value ? 0xff : 0)};
  } else {
    return value;
  }
}

// One T for each lane.
template <class T>
struct PerItem {
  T of[pack_lanes];

  // Returns function(x) for each lane's x. Truth values become a LaneMask.
  template <class Function>
  auto map(const Function& function) const {
    if constexpr (std::is_same_v<decltype(function(of[0])), bool>) {
      unsigned bits = 0;
      for (int i = 0; i < pack_lanes; ++i) bits |= unsigned{function(of[i])} << i;
      return LaneMask{static_cast<std::uint8_t>(bits)};
    } else {
      return [&]<int... I>(std::integer_sequence<int, I...> /*lanes*/) {
        return PerItem<decltype(function(of[0]))>{{function(of[I])...}};
      }(std::make_integer_sequence<int, pack_lanes>{});
    }
  }
};

// The scalar by which an element of the group G is multiplied.
template <class G>
using ScalarOf = std::conditional_t<IsPacked<G>, PerItem<U256>, U256>;

}  // namespace gapsbench
