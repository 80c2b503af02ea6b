// Declares the pairing curve BLS12-381. See docs/guides/operations-and-curves.md.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/curve/pairing_groups.hpp"

// clang-format off
namespace gapsbench::bls12_381 {

struct Curve {
  static constexpr CurveFamily family = CurveFamily::bls12;
  static constexpr i128 t = -i128{0xd201000000010000};
  static constexpr int b = 4;
  static constexpr int u_squared = -1;
  static constexpr int xi_minus_u = 1;
  static constexpr Twist twist = Twist::m;
  static constexpr GtOrder gt_order = GtOrder::over_fq6;
  static constexpr std::string_view g1[] = {
      "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
      "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
  };
  static constexpr std::string_view g2[] = {
      "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
      "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
      "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
      "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
  };
  // xi^((q - 1) / 6), which would take a compiler seconds to derive.
  static constexpr std::string_view gamma[] = {
      "00fc3e2b36c4e03288e9e902231f9fb854a14787b6c7b36fec0c8ec971f63c5f282d5ac14d6c7ec22cf78a126ddc4af3",
      "1904d3bf02bb0667c231beb4202c0d1f0fd603fd3cbd5f4f7b2443d784bab9c4f67ea53d63e7813d8d0775ed92235fb8",
  };
};

template <class Config>
using G1 = gapsbench::G1<Curve, Config>;
template <class Config>
using G2 = gapsbench::G2<Curve, Config>;
template <class Config>
using Gt = gapsbench::Gt<Curve, Config>;

}  // namespace gapsbench::bls12_381
// clang-format on
