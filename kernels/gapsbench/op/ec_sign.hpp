// Declares the operations of the family `ec_sign`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/p256.hpp"
#include "gapsbench/curve/sm2.hpp"
#include "gapsbench/operations/ec/sign.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm2_sign {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column public_key{};
    Column id = std::string_view("1234567812345678");
    Column message{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn r;
    OutputColumn s;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::ec_sign, B>;
  template <class Config>
  using Type = EcSign<Sm2Signature<sm2::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm2.sign",
        {},
        {input<types::sm2_signing_key, B>("key"),
         input<types::sm2_public, B>("public"),
         input<types::sm2_identity, B>("id"),
         input<types::message, B>("message"),
         input<types::nonce, B>("nonce")},
        {output<types::hash>("r"),
         output<types::hash>("s")}};
  }
};

struct ecdsa_sm2_sign {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column digest{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn r;
    OutputColumn s;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::ec_sign, B>;
  template <class Config>
  using Type = EcSign<Ecdsa<sm2::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "ecdsa_sm2.sign",
        {},
        {input<types::sm2_secret, B>("key"),
         input<types::digest, B>("digest"),
         input<types::nonce, B>("nonce")},
        {output<types::hash>("r"),
         output<types::hash>("s")}};
  }
};

struct ecdsa_p256_sign {
  struct Shared {};
  struct Inputs {
    Column key{};
    Column digest{};
    Column nonce{};
  };
  struct Outputs {
    OutputColumn r;
    OutputColumn s;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::ec_sign, B>;
  template <class Config>
  using Type = EcSign<Ecdsa<p256::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "ecdsa_p256.sign",
        {},
        {input<types::p256_secret, B>("key"),
         input<types::digest, B>("digest"),
         input<types::nonce, B>("nonce")},
        {output<types::hash>("r"),
         output<types::hash>("s")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
