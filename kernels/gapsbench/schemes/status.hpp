// Lists the ways in which an item can end. harness/gapsbench/inputs/record_layout.py has those that
// a kernel gives, with a sentence for each.
#pragma once

#include "gapsbench/base/uint.hpp"

namespace gapsbench {

// NOLINTNEXTLINE(performance-enum-size): it is a word of the output record.
enum class Status : u32 {
  unwritten,
  ok,
  bad_nonce,
  no_user_key,
  bad_point,
  zero_key,
  bad_length,
  bad_tag,
  bad_padding,
  bad_confirmation,
  // No kernel gives the rest. They come from the checks of batch/value_types.hpp.
  out_of_range,
  zero,
  at_infinity,
  not_in_group,
  wrong_public_key,
};

}  // namespace gapsbench
