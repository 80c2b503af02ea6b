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

// A value of the switch `number` names the link that multiplies in the field F.
template <class Policy, class F>
concept NumberPolicy = requires(typename Policy::template Link<F> link, F x) {
  { link.leave(link.enter(x)) } -> std::same_as<F>;
};

struct Number::limbs {
  template <class F>
  using Link = Product<F>;
};

struct Number::doubles {
  template <class F>
  using Link = ProductIn<F, DoubleLimbElement<F>>;
};

template <int Lanes>
struct NumberOnLanes {
  template <class F>
  using Link = ProductIn<F, MultiLaneElement<F, Lanes>>;
};

struct Number::lanes1 : NumberOnLanes<1> {};
struct Number::lanes2 : NumberOnLanes<2> {};
struct Number::lanes4 : NumberOnLanes<4> {};

template <class F>
struct ChosenProduct {
  GB_POLICY(NumberPolicy, typename F::Config::number, F);
  using Link = typename F::Config::number::template Link<F>;
};

template <class F>
using FieldProduct = Chain<typename F::Config, typename ChosenProduct<F>::Link, 2>;

}  // namespace gapsbench
