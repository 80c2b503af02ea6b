// Names the moduli and fields of SM9's curve, on which all of its schemes compute.
#pragma once

#include "gapsbench/curve/sm9.hpp"

namespace gapsbench::sm9 {

using Q = BaseModulus<Curve>;
using N = GroupOrder<Curve>;

template <class Config>
using Fn = gapsbench::Fn<Curve, Config>;
template <class Config>
using Fq = gapsbench::Fq<Curve, Config>;
template <class Config>
using Fq2 = gapsbench::Fq2<Curve, Config>;
template <class Config>
using Fq12 = gapsbench::Fq12<Curve, Config>;

}  // namespace gapsbench::sm9
