// Declares the operations of the family `ec_field`, for gapsbench::Kernel.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include "gapsbench/batch/kernel.hpp"
#include "gapsbench/field/p256.hpp"
#include "gapsbench/field/sm2.hpp"
#include "gapsbench/operations/ec/field.hpp"

// clang-format off
// NOLINTBEGIN(readability-redundant-member-init): g++ would warn about a field that is left out.
namespace gapsbench::op {

struct sm2_fq_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::ec_field, B>;
  template <class Config>
  using Type = FieldProduct<Fp<sm2::Q, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "sm2.fq_mul",
        {},
        {input<types::sm2_fq, B>("a"),
         input<types::sm2_fq, B>("b")},
        {output<types::sm2_fq>("c")}};
  }
};

struct p256_fq_mul {
  struct Shared {};
  struct Inputs {
    Column a{};
    Column b{};
  };
  struct Outputs {
    OutputColumn c;
  };

  template <Backend B>
  using DefaultConfig = presets::Best<presets::ec_field, B>;
  template <class Config>
  using Type = FieldProduct<Fp<p256::Q, Config>>;

  template <Backend B>
  static constexpr batch::Schema schema() {
    using namespace batch;
    return {
        "p256.fq_mul",
        {},
        {input<types::p256_fq, B>("a"),
         input<types::p256_fq, B>("b")},
        {output<types::p256_fq>("c")}};
  }
};

}  // namespace gapsbench::op
// NOLINTEND(readability-redundant-member-init)
// clang-format on
