// Declares the operations of the family `ec_verify`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/p256.hpp"
#include "gapsbench/curve/sm2.hpp"
#include "gapsbench/operations/ec/verify.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm2_verify {
  struct Shared {};
  struct Inputs {
    Column public_key{};
    Column id = std::string_view("1234567812345678");
    Column message{};
    Column r{};
    Column s{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::ec_verify, B>;
  template <class Config>
  using Type = EcVerify<Sm2Signature<sm2::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm2.verify",
        {},
        {input<types::sm2_received, B>("public"),
         input<types::sm2_identity, B>("id"),
         input<types::message, B>("message"),
         input<types::sm2_secret, B>("r"),
         input<types::sm2_secret, B>("s")},
        {output<types::verdict>("valid")}};
  }
};

struct ecdsa_sm2_verify {
  struct Shared {};
  struct Inputs {
    Column public_key{};
    Column digest{};
    Column r{};
    Column s{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::ec_verify, B>;
  template <class Config>
  using Type = EcVerify<Ecdsa<sm2::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "ecdsa_sm2.verify",
        {},
        {input<types::sm2_received, B>("public"),
         input<types::digest, B>("digest"),
         input<types::sm2_secret, B>("r"),
         input<types::sm2_secret, B>("s")},
        {output<types::verdict>("valid")}};
  }
};

struct ecdsa_p256_verify {
  struct Shared {};
  struct Inputs {
    Column public_key{};
    Column digest{};
    Column r{};
    Column s{};
  };
  struct Outputs {
    OutputColumn valid;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::ec_verify, B>;
  template <class Config>
  using Type = EcVerify<Ecdsa<p256::Curve<Config>>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "ecdsa_p256.verify",
        {},
        {input<types::p256_received, B>("public"),
         input<types::digest, B>("digest"),
         input<types::p256_secret, B>("r"),
         input<types::p256_secret, B>("s")},
        {output<types::verdict>("valid")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
