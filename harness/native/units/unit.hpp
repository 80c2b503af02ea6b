// Includes what every unit needs besides its operations. type_probe/ has a stand-in for this
// header.
#pragma once

#include "gapsbench/launch/describe.hpp"
#include "units/exports.hpp"
