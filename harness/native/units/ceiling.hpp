// Defines the two operations that measure upper bounds for the others: the wide multiply-adds with
// carry of which a Montgomery multiplication consists, and the copies to the GPU and back.
#pragma once

#include "gapsbench/field/ptx.hpp"
#include "gapsbench/operations/chains.hpp"
#include "gapsbench/schemes/sm9_types.hpp"

namespace gapsbench {

// Computes (high, low) += a * b + carry without the carry flag, for the Plain versions that check
// the outputs.
GB_INLINE void add_product(u32& low, u32& high, u32& carry, u32 a, u32 b) {
  const u64 lower = u64{a} * b + low + carry;
  const u64 upper = (lower >> 32) + high;
  low = static_cast<u32>(lower);
  high = static_cast<u32>(upper);
  carry = static_cast<u32>(upper >> 32);
}

// A link of 64 multiply-adds modulo 2^256. One factor comes from the running sum, so the compiler
// can hoist nothing. The other is a constant, as in a reduction: with both in registers, Hopper is
// 6% slower.
struct MultiplyAdds {
  struct Operand {
    using Bytes = Bytes32;
    U256 limbs;
    GB_INLINE static Operand decode(const Bytes& bytes) { return {bytes.decode()}; }
    GB_INLINE Bytes encode() const { return Bytes::encode(limbs); }
  };

  GB_INLINE static Operand enter(const Operand& x) { return x; }
  GB_INLINE static Operand leave(const Operand& x) { return x; }

  GB_INLINE static void apply(Operand& sum) {
    U256& x = sum.limbs;
    repeat<16>([&](int /*row*/) GB_LAMBDA {
      const u32 factor = x[1];
      Ptx ptx;
      repeat<4>([&](auto pair) GB_LAMBDA {
        constexpr int low = 2 * decltype(pair)::value;
        constexpr u32 y = sm9::Q::value[low];
        x[low] = low == 0 ? ptx.mad_lo_cc(y, factor, x[low]) : ptx.madc_lo_cc(y, factor, x[low]);
        x[low + 1] = ptx.madc_hi_cc(y, factor, x[low + 1]);
      });
    });
  }

  // Computes the same in plain C++, to check every output.
  struct Plain : FieldLink<Operand> {
    GB_INLINE static void apply(Operand& sum) {
      constexpr U256 q = sm9::Q::value;
      U256& x = sum.limbs;
      for (int row = 0; row < 16; ++row) {
        const u32 factor = x[1];
        u32 carry = 0;
        for (int low = 0; low < 8; low += 2) add_product(x[low], x[low + 1], carry, q[low], factor);
      }
    }
  };
};

// Returns its input, so that timing it end to end measures only the copies.
template <class Switches>
struct Copy : Primitive {
  using Config = Switches;
  using Input = UInt<4>;
  using Output = Input;
  GB_INLINE static Output run(const Item<Copy>& item) { return item.in; }
};

}  // namespace gapsbench
