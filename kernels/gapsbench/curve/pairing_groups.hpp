// Includes the three groups of a pairing, which each curve's header then names.
#pragma once

#include "gapsbench/curve/g1.hpp"
#include "gapsbench/curve/g2.hpp"
#include "gapsbench/curve/gt.hpp"
