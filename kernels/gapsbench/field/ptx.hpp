// Wraps PTX's extended-precision instructions. On the host, each is emulated on a model of the
// carry flag.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// One carry chain. A GPU's thread has a single carry flag, so no other chain may come between two
// instructions of this one, and `volatile` keeps them in order. The host aborts if a chain reads a
// flag that it did not set.
class Ptx {
 public:
  // Returns x, and keeps nvcc from computing it any later. nvcc would move a selection past a call,
  // and its predicate would then be missing for the called function's carries.
  GB_INLINE static u32 pinned(u32 x) {
#ifdef __CUDA_ARCH__
    asm volatile("" : "+r"(x));
#endif
    return x;
  }

  GB_INLINE static void mul_wide(u32& low, u32& high, u32 a, u32 b) {
#ifdef __CUDA_ARCH__
    asm("{ .reg .u64 t; mul.wide.u32 t, %2, %3; mov.b64 {%0, %1}, t; }"
        : "=r"(low), "=r"(high)
        : "r"(a), "r"(b));
#else
    low = a * b;
    high = static_cast<u32>(u64{a} * b >> 32);
#endif
  }

#ifdef __CUDA_ARCH__
#define GB_PTX(text, ...)                     \
  u32 r;                                      \
  asm volatile(text : "=r"(r) : __VA_ARGS__); \
  return r
  // clang-format off
  GB_INLINE u32 add_cc(u32 a, u32 b)  { GB_PTX("add.cc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 addc_cc(u32 a, u32 b) { GB_PTX("addc.cc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 addc(u32 a, u32 b)    { GB_PTX("addc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 sub_cc(u32 a, u32 b)  { GB_PTX("sub.cc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 subc_cc(u32 a, u32 b) { GB_PTX("subc.cc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 subc(u32 a, u32 b)    { GB_PTX("subc.u32 %0, %1, %2;", "r"(a), "r"(b)); }
  GB_INLINE u32 mad_lo_cc(u32 a, u32 b, u32 c)  { GB_PTX("mad.lo.cc.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c)); }
  GB_INLINE u32 madc_lo_cc(u32 a, u32 b, u32 c) { GB_PTX("madc.lo.cc.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c)); }
  GB_INLINE u32 mad_hi_cc(u32 a, u32 b, u32 c)  { GB_PTX("mad.hi.cc.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c)); }
  GB_INLINE u32 madc_hi_cc(u32 a, u32 b, u32 c) { GB_PTX("madc.hi.cc.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c)); }
#undef GB_PTX
  // These two instructions are predicated. ptxas merges the repeated setp, and a conditional
  // addition then needs no masked copy of its operand, and seldom a branch. All instructions of a
  // chain must have the same `on`.
#define GB_PTX_IF(text) \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p " text " %0, %0, %1; }" : "+r"(a) : "r"(b), "r"(on)); \
  return a
  GB_INLINE u32 add_cc_if(u32 on, u32 a, u32 b)  { GB_PTX_IF("add.cc.u32"); }
  GB_INLINE u32 addc_cc_if(u32 on, u32 a, u32 b) { GB_PTX_IF("addc.cc.u32"); }
#undef GB_PTX_IF
  // clang-format on
#else
  GB_INLINE u32 add_cc(u32 a, u32 b) { return carrying(u64{a} + b); }
  GB_INLINE u32 addc_cc(u32 a, u32 b) { return carrying(u64{a} + b + flag()); }
  GB_INLINE u32 addc(u32 a, u32 b) const { return a + b + flag(); }
  GB_INLINE u32 sub_cc(u32 a, u32 b) { return carrying(u64{a} - b); }
  GB_INLINE u32 subc_cc(u32 a, u32 b) { return carrying(u64{a} - b - flag()); }
  GB_INLINE u32 subc(u32 a, u32 b) const { return a - b - flag(); }
  GB_INLINE u32 mad_lo_cc(u32 a, u32 b, u32 c) { return add_cc(a * b, c); }
  GB_INLINE u32 madc_lo_cc(u32 a, u32 b, u32 c) { return addc_cc(a * b, c); }
  GB_INLINE u32 mad_hi_cc(u32 a, u32 b, u32 c) { return add_cc((u64{a} * b) >> 32, c); }
  GB_INLINE u32 madc_hi_cc(u32 a, u32 b, u32 c) { return addc_cc((u64{a} * b) >> 32, c); }
  GB_INLINE u32 add_cc_if(u32 on, u32 a, u32 b) { return add_cc(a, b & mask_of(on != 0)); }
  GB_INLINE u32 addc_cc_if(u32 on, u32 a, u32 b) { return addc_cc(a, b & mask_of(on != 0)); }

 private:
  GB_INLINE u32 carrying(u64 result) {
    flag_ = (result >> 32) & 1;
    own_write_ = ++latest_write;
    return static_cast<u32>(result);
  }

  GB_INLINE u32 flag() const {
    if (own_write_ != latest_write) {
      std::fputs("a carry chain reads a flag that it did not set last\n", stderr);
      std::abort();
    }
    return flag_;
  }

  // A thread counts its writes of the flag over all chains, so a chain can tell whether the latest
  // write was its own.
  static inline thread_local u64 latest_write = 1;
  u64 own_write_ = 0;
  u32 flag_ = 0;
#endif
};

}  // namespace gapsbench
