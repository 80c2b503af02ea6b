// Verifies the signature of GM/T 0044.5-2016, annex A, among altered copies of it.
#pragma once

#include <array>
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "gapsbench/op/verify.hpp"

template <std::size_t Size>
std::array<std::uint8_t, Size> bytes_from_hex(const std::string& hex) {
  std::array<std::uint8_t, Size> bytes{};
  for (std::size_t i = 0; i < Size; ++i) bytes[i] = std::stoi(hex.substr(2 * i, 2), nullptr, 16);
  return bytes;
}

// Returns whether every answer is right. Verifier is gapsbench::Kernel<gapsbench::op::sm9_verify>,
// which runs on the GPU in a file that nvcc compiles, and on the CPU in any other.
template <class Verifier>
bool verify_standard_signature(std::size_t count) {
  const auto master_public = bytes_from_hex<128>(
      "9f64080b3084f733e48aff4b41b565011ce0711c5e392cfb0ab1b6791b94c408"
      "29dba116152d1f786ce843ed24a3b573414d2177386a92dd8f14d65696ea5e32"
      "69850938abea0112b57329f447e3a0cbad3e2fdb1a77f335e89e1408d0ef1c25"
      "41e00a53dda532da1a7ce027b7a46f741006e85f5cdff0730e75c05fb4e3216d");
  const auto good_h =
      bytes_from_hex<32>("823c4b21e4bd2dfe1ed92c606653e996668563152fc33f55d7bfbb9bd9705adb");
  const auto good_s = bytes_from_hex<64>(
      "73bf96923ce58b6ad0e13e9643a406d8eb98417c50ef1b29cef9adb48b6d598c"
      "856712f1c2e0968ab7769f42a99586aed139d5b8b3e15891827cc2aced9baa05");

  // Of every four items, the second has another message, and the third an s that is off the curve.
  gapsbench::ByteStrings messages;
  const std::vector h(count, good_h);
  std::vector s(count, good_s);
  for (std::size_t i = 0; i < count; ++i) {
    messages.push_back(std::string_view(i % 4 == 1 ? "Another text" : "Chinese IBS standard"));
    if (i % 4 == 2) s[i].back() ^= 1;
  }

  Verifier verifier({.master_public = master_public});
  std::vector<std::uint8_t> valid(count);
  const std::vector<gapsbench::ItemStatus> statuses = verifier.run(
      {.id = std::string_view("Alice"), .message = messages, .h = h, .s = s}, {.valid = valid});

  std::size_t right = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_altered = i % 4 == 1 || i % 4 == 2;
    if ((valid[i] == 0) == is_altered && statuses[i].ok() == (i % 4 != 2)) ++right;
  }
  std::cout << right << " of " << count
            << " answers are right. Item 2: " << Verifier::explain(statuses.at(2)) << ".\n";
  return right == count;
}

// on_gpu.cu defines these two.
bool has_gpu();
bool verify_on_gpu();
