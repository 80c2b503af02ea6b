// Defines what a batch reports about each of its items.
#pragma once

#include <array>
#include <stdexcept>
#include <string>

#include "gapsbench/schemes/status.hpp"

namespace gapsbench {

// An item whose code is not `ok` has outputs that are all zero. A signature that is well formed and
// wrong is `ok`, and not valid.
struct ItemStatus {
  Status code = Status::ok;
  int field = -1;  // The field to blame, if any, counted through the shared and the input fields.
  u32 length = 0;  // The bytes of the item's output that is a byte string, if it has one.

  GB_INLINE bool ok() const { return code == Status::ok; }
};

// The names of the values of Status, in their order.
inline constexpr std::array status_names{"unwritten",        "ok",
                                         "bad_nonce",        "no_user_key",
                                         "bad_point",        "zero_key",
                                         "bad_length",       "bad_tag",
                                         "bad_padding",      "bad_confirmation",
                                         "out_of_range",     "zero",
                                         "at_infinity",      "not_in_group",
                                         "wrong_public_key", "partial_point",
                                         "unequal_counts"};
static_assert(status_names.size() == static_cast<std::size_t>(Status::unequal_counts) + 1);

// The exception for a shared value, such as a master key, that is out of range or not in its group.
struct BadSharedValue : std::invalid_argument {
  ItemStatus status;

  BadSharedValue(const std::string& sentence, const ItemStatus& found)
      : std::invalid_argument(sentence), status(found) {}
};

}  // namespace gapsbench
