// Lists the ways in which an item can end. harness/gapsbench/inputs/record_layout.py has the same
// list, with a sentence for each.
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
  // The rest can be the fault of any field. They come from the checks of batch/value_types.hpp, or
  // from a kernel that names the field with `blaming`.
  out_of_range,
  zero,
  at_infinity,
  not_in_group,
  wrong_public_key,
  partial_point,
  unequal_counts,
};

// The status word that blames one of the operation's inputs, which count from 0. The word's first
// byte is the code, and its second is the input's number plus one.
GB_INLINE constexpr Status blaming(int input, Status code) {
  return static_cast<Status>(static_cast<u32>(code) | static_cast<u32>(input + 1) << 8);
}

}  // namespace gapsbench
