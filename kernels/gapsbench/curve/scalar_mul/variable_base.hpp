// Chooses the method that computes [k]P for a point that is not known beforehand, from the switches
// `scalar_mul` and `gt_exp`.
//
// Each method has multiply(p, k, scratch), which takes a member of the group and any 256-bit k. The
// caller provides the scratch space, so that it can lie in global memory. The GPU's stack
// interleaves the lanes word by word, which is slow for a table that each lane indexes differently.
#pragma once

#include "gapsbench/curve/scalar_mul/binary.hpp"
#include "gapsbench/curve/scalar_mul/glv_sac.hpp"
#include "gapsbench/curve/scalar_mul/naf.hpp"
#include "gapsbench/curve/scalar_mul/wnaf.hpp"

namespace gapsbench {

template <class Method, class G>
concept VariableBaseMethod =
    requires(typename G::Entry p, U256 k, typename Method::Scratch& scratch) {
      { Method::multiply(p, k, scratch) } -> std::same_as<typename G::Element>;
    };

// A value of either switch names such a method. A method `is_regular` if every lane takes the same
// path, whatever its scalar. Only a regular method may wait at barriers, and only if WithBarriers.
template <class Policy, class G>
concept ScalarMulPolicy = VariableBaseMethod<typename Policy::template Method<G, false>, G> &&
                          requires { Policy::template Method<G, false>::is_regular; };

template <template <class> class Mul>
struct WithoutBarriers {
  template <class G, bool /*WithBarriers*/>
  using Method = Mul<G>;
};

struct ScalarMul::binary : WithoutBarriers<BinaryMul> {};
struct ScalarMul::wnaf : WithoutBarriers<WnafMul> {};
struct GtExp::naf : WithoutBarriers<NafMul> {};

struct ScalarMul::glv_sac {
  template <class G, bool WithBarriers>
  using Method = SacMul<G, WithBarriers>;
};

struct GtExp::scalar_mul {
  template <class G, bool WithBarriers>
  using Method = typename G::Config::scalar_mul::template Method<G, WithBarriers>;
};

template <class G, bool WithBarriers>
struct ChosenScalarMul {
  using Policy = std::conditional_t<G::multiplicative, typename G::Config::gt_exp,
                                    typename G::Config::scalar_mul>;
  GB_POLICY(ScalarMulPolicy, Policy, G);
  using Method = typename Policy::template Method<G, WithBarriers>;
};

template <class G, bool WithBarriers = false>
using VariableBase = typename ChosenScalarMul<G, WithBarriers>::Method;

}  // namespace gapsbench
