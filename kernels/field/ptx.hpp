// PTX's extended-precision instructions, each with a host twin that models the carry flag.
#pragma once

#include "base/uint.hpp"

namespace gapsbench {

// One carry chain. On the GPU the flag is the hardware's, so nothing may come between two links;
// `volatile` keeps them in order.
class Ptx {
 public:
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
  GB_INLINE u32 madc_hi_cc(u32 a, u32 b, u32 c) { GB_PTX("madc.hi.cc.u32 %0, %1, %2, %3;", "r"(a), "r"(b), "r"(c)); }
#undef GB_PTX
  // Predicated links. ptxas merges the repeated setp, and a conditional addition then needs
  // neither a branch nor a masked copy of its operand.
#define GB_PTX_IF(text) \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p " text " %0, %0, %1; }" : "+r"(a) : "r"(b), "r"(on)); \
  return a
  GB_INLINE u32 add_cc_if(u32 on, u32 a, u32 b)  { GB_PTX_IF("add.cc.u32"); }
  GB_INLINE u32 addc_cc_if(u32 on, u32 a, u32 b) { GB_PTX_IF("addc.cc.u32"); }
#undef GB_PTX_IF
  // clang-format on
#else
  GB_INLINE u32 add_cc(u32 a, u32 b) { return carrying(u64{a} + b); }
  GB_INLINE u32 addc_cc(u32 a, u32 b) { return carrying(u64{a} + b + flag_); }
  GB_INLINE u32 addc(u32 a, u32 b) const { return a + b + flag_; }
  GB_INLINE u32 sub_cc(u32 a, u32 b) { return carrying(u64{a} - b); }
  GB_INLINE u32 subc_cc(u32 a, u32 b) { return carrying(u64{a} - b - flag_); }
  GB_INLINE u32 subc(u32 a, u32 b) const { return a - b - flag_; }
  GB_INLINE u32 mad_lo_cc(u32 a, u32 b, u32 c) { return add_cc(a * b, c); }
  GB_INLINE u32 madc_lo_cc(u32 a, u32 b, u32 c) { return addc_cc(a * b, c); }
  GB_INLINE u32 madc_hi_cc(u32 a, u32 b, u32 c) { return addc_cc((u64{a} * b) >> 32, c); }
  GB_INLINE u32 add_cc_if(u32 on, u32 a, u32 b) { return on != 0 ? add_cc(a, b) : a; }
  GB_INLINE u32 addc_cc_if(u32 on, u32 a, u32 b) { return on != 0 ? addc_cc(a, b) : a; }

 private:
  GB_INLINE u32 carrying(u64 result) {
    flag_ = (result >> 32) & 1;
    return static_cast<u32>(result);
  }

  u32 flag_ = 1;  // Set, so that a chain which reads the flag before writing it fails its tests.
#endif
};

}  // namespace gapsbench
