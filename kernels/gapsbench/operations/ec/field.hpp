// Defines the chain of field multiplications for SM2 and P-256, in the representation that the
// switch `number` chooses.
#pragma once

#include "gapsbench/field/doubles.hpp"
#include "gapsbench/field/multi_lane.hpp"
#include "gapsbench/operations/chains.hpp"

namespace gapsbench {

// The link that multiplies elements of F in another representation, Form.
template <class F, class Form>
struct ProductIn {
  using Operand = F;
  static constexpr int lanes = Form::lanes;
  GB_INLINE static Form enter(const F& x) { return Form(x); }
  GB_INLINE static F leave(const Form& x) { return x.whole(); }
  GB_INLINE static void apply(Form& x, const Form& y) { x = x * y; }
};

template <class F>
auto choose_product() {
  constexpr Number number = F::Config::number;
  if constexpr (number == Number::limbs) {
    return Product<F>{};
  } else if constexpr (number == Number::doubles) {
    return ProductIn<F, DoubleLimbElement<F>>{};
  } else if constexpr (number == Number::lanes1) {
    return ProductIn<F, MultiLaneElement<F, 1>>{};
  } else {
    return ProductIn<F, MultiLaneElement<F, number == Number::lanes2 ? 2 : 4>>{};
  }
}

template <class F>
using FieldProduct = Chain<decltype(choose_product<F>()), 2>;

}  // namespace gapsbench
