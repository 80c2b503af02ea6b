// Describes a scheme's records and nonces for a user's whole kernel, from the type with which our
// kernels implement that scheme. None of that type's arithmetic is compiled.
#pragma once

#include "gapsbench/launch/items.hpp"
#include "gapsbench/operations/nonce_key.hpp"
#include "units/whole_kernel_unit.hpp"

namespace gapsbench {

template <class Op>
Operation with_records_of(const char* name, const Sizes& sizes) {
  Operation operation = with_fixed_records(name, sizes);
  operation.record_sizes = record_sizes_of<Op>;
  return operation;
}

// The record's byte string number Position is empty, or holds the nonce.
template <class Op, class Order, int Position>
void draw_nonce(const std::byte* record, const Launch& launch, u32 item, std::byte* nonce) {
  const auto& in = *reinterpret_cast<const typename Op::Input*>(record);
  const auto* given = reinterpret_cast<const u8*>(&in + 1);
  for (int i = 0; i < Position; ++i) given += in.length[i];
  U256 drawn{};
  Nonces<Order>(nonce_key_of(launch), item, {given, in.length[Position]}).next(drawn);
  const Bytes32 bytes = Bytes32::encode(drawn);
  std::memcpy(nonce, &bytes, nonce_bytes);
}

}  // namespace gapsbench
