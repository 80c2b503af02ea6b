// Declares the operations of the family `g1_keys`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/curve/sm9.hpp"
#include "gapsbench/operations/sm9/keys.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm9_sign_keygen {
  struct Shared {
    Column master_key{};
    Column hid = 1;
  };
  struct Inputs {
    Column id{};
  };
  struct Outputs {
    OutputColumn key;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::g1_keys, B>;
  template <class Config>
  using Type = sm9::KeyGeneration<sm9::G1<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.sign_keygen",
        {shared<types::secret>("master_key"),
         shared<types::hid>("hid")},
        {input<types::identity, B>("id")},
        {output<types::g1_user_key>("key")}};
  }
};

struct sm9_enc_setup {
  struct Shared {};
  struct Inputs {
    Column master_key{};
  };
  struct Outputs {
    OutputColumn master_key;
    OutputColumn master_public;
  };

  template <Backend B>
  using DefaultConfig = presets::Hardened<presets::g1_keys, B>;
  template <class Config>
  using Type = sm9::Setup<sm9::G1<Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm9.enc_setup",
        {},
        {input<types::nonce, B>("master_key")},
        {output<types::secret>("master_key"),
         output<types::g1_key>("master_public")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
