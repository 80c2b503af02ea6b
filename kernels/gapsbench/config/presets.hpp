// Defines a Config for each preset, family, back end and pairing curve.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include <type_traits>

#include "gapsbench/config/switches.hpp"

// clang-format off
// NOLINTBEGIN(readability-avoid-nested-conditional-operator,modernize-avoid-c-style-cast,bugprone-forward-declaration-namespace)
namespace gapsbench {

namespace sm9 { struct Curve; }
namespace bn254 { struct Curve; }
namespace bls12_381 { struct Curve; }

namespace presets {

// A preset has settings of its own for each family of operations. Those of `any` serve for calls in
// a kernel of your own: they put no barrier into the code.
enum Family : std::uint8_t {
  any, field, tower, point, g1, g2, gt, g1_fixed, g2_fixed, gt_fixed, pairing, pairing_fixed,
  membership, pairing_check, hash, sm4, g2_keys, g1_keys, sign, verify, send, receive, exchange,
  ec_field, ec_mul, ec_fixed, ec_sign, ec_verify, issue
};

// A preset may also tell the pairing curves apart. Any other curve counts by its number of limbs.
enum CurveKind : std::uint8_t { on_sm9, on_bn254, on_bls12_381, on_8_limbs, on_12_limbs };

template <class Curve>
inline constexpr CurveKind kind_of =
    Curve::family == decltype(Curve::family)::bn ? on_8_limbs : on_12_limbs;
template <>
inline constexpr CurveKind kind_of<sm9::Curve> = on_sm9;
template <>
inline constexpr CurveKind kind_of<bn254::Curve> = on_bn254;
template <>
inline constexpr CurveKind kind_of<bls12_381::Curve> = on_bls12_381;

template <auto Value, auto... Listed>
inline constexpr bool among = ((Value == Listed) || ...);

// GAPS as its paper describes it.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Paper;

template <Family F, class Curve>
struct Paper<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  static constexpr auto multiplier = Multiplier::rows;
  static constexpr auto operands = Operands::stack;
  static constexpr auto steps = among<F, verify, send> ? Steps::parallel : Steps::fused;
};

template <Family F, class Curve>
struct Paper<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  static constexpr auto multiplier = Multiplier::rows;
};

// The algorithms of GAPS without its three low-level optimizations.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Original;

template <Family F, class Curve>
struct Original<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  using arith = Arith::portable;
  static constexpr auto unroll = Unroll::off;
  static constexpr auto inline_ = Inline::off;
  static constexpr auto multiplier = Multiplier::rows;
  static constexpr auto operands = Operands::stack;
  static constexpr auto steps = among<F, verify, send> ? Steps::parallel : Steps::fused;
};

template <Family F, class Curve>
struct Original<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  using arith = Arith::portable;
  static constexpr auto unroll = Unroll::off;
  static constexpr auto inline_ = Inline::off;
  static constexpr auto multiplier = Multiplier::rows;
};

// Our fastest switches, chosen on Hopper cards.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Best;

template <Family F, class Curve>
struct Best<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, g1,
      g2, g1_fixed, g2_fixed, membership, g2_keys, g1_keys, sign, send, ec_mul, ec_verify> ?
      Inline::add : Inline::fq) : among<F, g1, g1_fixed, g2_fixed, membership, g2_keys, g1_keys,
      sign, send, ec_mul, ec_verify> ? Inline::add : Inline::fq;
  static constexpr auto montgomery_order = among<F, hash, sm4, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify, issue> ? MontgomeryOrder::separated : MontgomeryOrder::interleaved;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  static constexpr auto block_inverse = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g1, g1_fixed, ec_mul, ec_verify> ? BlockInverse::on : BlockInverse::off) : among<F, g1,
      g1_fixed, g2_fixed, ec_mul, ec_verify> ? BlockInverse::on : BlockInverse::off;
  using fq2_mul = std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field,
      ec_mul, ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>;
  using fq6_mul = std::conditional_t<among<F, any, tower, gt, gt_fixed, pairing, pairing_fixed,
      membership, pairing_check, sign, verify, send, receive, exchange>, Fq6Mul::lazy,
      Fq6Mul::karatsuba>;
  static constexpr auto fq4_square = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ?
      Fq4Square::calls : among<F, any, pairing, pairing_fixed, pairing_check, verify, receive,
      exchange> ? Fq4Square::inlined : Fq4Square::calls;
  using doubling = std::conditional_t<among<F, g1, g2, membership, pairing_check, sign>,
      Doubling::halved, Doubling::plain>;
  static constexpr auto point_y = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, g2,
      g1_fixed, g1_keys, sign, send> ? PointY::lazy : PointY::eager) : among<F, g1, g2, g1_fixed,
      g1_keys, sign, send> ? PointY::lazy : PointY::eager;
  using point_table = std::conditional_t<among<F, any, g1, g2, g2_keys, g1_keys, sign, verify, send,
      ec_mul, ec_verify>, PointTable::common_z, PointTable::jacobian>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 16 : 8;
  using fixed_digits = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, FixedDigits::signed_,
      FixedDigits::positive>;
  static constexpr auto g1_table = among<F, any, g1_fixed, g1_keys, ec_fixed, ec_sign> ?
      G1Table::wide : G1Table::common;
  static constexpr auto extension_table = among<F, g2_fixed, gt_fixed, sign> ? ExtensionTable::wide
      : ExtensionTable::common;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::torus, GtTable::windows>;
  using sparse_mul = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, SparseMul::sums, SparseMul::karatsuba>;
  static constexpr auto stored_lines = among<F, any, pairing_fixed, pairing_check, receive,
      exchange> ? StoredLines::normalised : StoredLines::plain;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  using t_power = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, TPower::compressed, TPower::naf>;
  static constexpr auto pairing_kernels = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? 1 :
      among<F, any, pairing, pairing_fixed, pairing_check, verify, receive, exchange> ? 2 : 1;
  static constexpr auto team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? Team::small : Team::never;
  static constexpr auto warp_team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? WarpTeam::tiny : WarpTeam::never;
  static constexpr auto lockstep = among<F, g2, gt, pairing, pairing_fixed, pairing_check, g2_keys,
      sign, verify, send, receive, exchange> ? Lockstep::on : Lockstep::off;
  using recipient = std::conditional_t<among<F, any, send>, Recipient::tables, Recipient::point>;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::factored, Reduction::generic>;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_verify>, Formulas::flat,
      Formulas::usual>;
  using fixed_sum = std::conditional_t<among<F, any, g1_fixed, g2_fixed, g2_keys, g1_keys, sign,
      verify, send, ec_fixed, ec_sign, ec_verify>, FixedSum::xyzz, FixedSum::jacobian>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::block, BatchInverse::off>;
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::t_tables, Sbox::global>;
  static constexpr auto interleave = among<F, any, sm4> ? 4 : 1;
  static constexpr auto steps = among<F, verify> ? Steps::parallel : among<F, any, sign, send,
      receive, exchange> ? Steps::split : Steps::fused;
  static constexpr auto buffers = Buffers::pooled;
  static constexpr auto transfer = Transfer::streams;
  static constexpr auto streams = among<F, hash, sm4> ? 8 : 3;
  static constexpr auto chunks = among<F, hash, sm4> ? Chunks::balanced : Chunks::waves;
  static constexpr auto block = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, sm4> ?
      1024 : among<F, gt, gt_fixed, pairing, pairing_fixed, pairing_check, verify, receive,
      exchange, ec_mul, ec_verify> ? 256 : 128) : among<F, sm4> ? 1024 : among<F, g2_fixed> ? 384 :
      among<F, pairing, pairing_fixed, pairing_check, verify, receive, exchange, ec_mul, ec_verify>
      ? 256 : 128;
  static constexpr auto warps = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g2_keys> ? 12 : among<F, g1, g1_fixed, g1_keys, sign, send, ec_mul, ec_fixed, ec_sign,
      ec_verify> ? 16 : 8) : among<F, g2, g2_fixed, membership, g2_keys> ? 12 : among<F, g1,
      g1_fixed, g1_keys, sign, send, ec_mul, ec_fixed, ec_sign, ec_verify> ? 16 : 8;
  static constexpr auto ballast = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g1_fixed, g1_keys, sign, send> ? 2000 : among<F, g1, g2, g2_fixed, membership> ? 4000 : 0) :
      among<F, g2> ? 4000 : among<F, g1, g1_fixed, g1_keys, sign, send> ? 2000 : 0;
  static constexpr auto grid = among<F, sm4> ? Grid::resident : Grid::batch;
};

template <Family F, class Curve>
struct Best<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto montgomery_order = among<F, hash, sm4, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify, issue> ? MontgomeryOrder::separated : MontgomeryOrder::interleaved;
  static constexpr auto cpu_mul = among<kind_of<Curve>, on_bn254, on_bls12_381> ? (among<F, hash,
      sm4, ec_field, ec_mul, ec_fixed, ec_sign, ec_verify, issue> ? CpuMul::mulx : CpuMul::routines)
      : CpuMul::mulx;
  static constexpr auto cpu_pack = among<F, field, tower, point, membership, hash, sm4, ec_field,
      issue> ? CpuPack::off : CpuPack::ifma;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using fq2_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field, ec_mul,
      ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>, Fq2Mul::karatsuba>;
  using fq6_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, any, tower, gt, gt_fixed, pairing, pairing_fixed, membership,
      pairing_check, sign, verify, send, receive, exchange>, Fq6Mul::lazy, Fq6Mul::karatsuba>,
      Fq6Mul::karatsuba>;
  using doubling = std::conditional_t<among<F, any, point, g1, g2, membership, pairing_check,
      g2_keys, g1_keys, sign, verify, send>, Doubling::halved, Doubling::plain>;
  using point_table = std::conditional_t<among<F, any, g1, g2, g2_keys, g1_keys, sign, verify, send,
      ec_mul, ec_verify>, PointTable::common_z, PointTable::jacobian>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 12 : 8;
  using sparse_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify, receive,
      exchange>, SparseMul::lazy, SparseMul::karatsuba>, SparseMul::karatsuba>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  using t_power = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, TPower::compressed, TPower::naf>;
  static constexpr auto warp_team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? WarpTeam::tiny : WarpTeam::never;
  using recipient = std::conditional_t<among<F, any, send>, Recipient::tables, Recipient::point>;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_verify>, Formulas::flat,
      Formulas::usual>;
  using fixed_sum = std::conditional_t<among<F, any, g1_fixed, g2_fixed, g2_keys, g1_keys, sign,
      verify, send, ec_fixed, ec_sign, ec_verify>, FixedSum::xyzz, FixedSum::jacobian>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::thread, BatchInverse::off>;
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::t_tables, Sbox::global>;
  static constexpr auto interleave = among<F, any, sm4> ? 4 : 1;
};

// As `best`, but no branch or address depends on a secret, and secrets are wiped.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Hardened;

template <Family F, class Curve>
struct Hardened<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, g1,
      g2, g1_fixed, g2_fixed, membership, g2_keys, g1_keys, sign, send, ec_mul, ec_verify> ?
      Inline::add : Inline::fq) : among<F, g1, g1_fixed, g2_fixed, membership, g2_keys, g1_keys,
      sign, send, ec_mul, ec_verify> ? Inline::add : Inline::fq;
  static constexpr auto montgomery_order = among<F, hash, sm4, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify, issue> ? MontgomeryOrder::separated : MontgomeryOrder::interleaved;
  static constexpr auto correction = Correction::masked;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  static constexpr auto block_inverse = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g1, g1_fixed, ec_mul, ec_verify> ? BlockInverse::on : BlockInverse::off) : among<F, g1,
      g1_fixed, g2_fixed, ec_mul, ec_verify> ? BlockInverse::on : BlockInverse::off;
  using fq2_mul = std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field,
      ec_mul, ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>;
  using fq6_mul = std::conditional_t<among<F, any, tower, gt, gt_fixed, pairing, pairing_fixed,
      membership, pairing_check, sign, verify, send, receive, exchange>, Fq6Mul::lazy,
      Fq6Mul::karatsuba>;
  static constexpr auto fq4_square = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ?
      Fq4Square::calls : among<F, any, pairing, pairing_fixed, pairing_check, verify, receive,
      exchange> ? Fq4Square::inlined : Fq4Square::calls;
  using doubling = std::conditional_t<among<F, g1, g2, membership, pairing_check, sign>,
      Doubling::halved, Doubling::plain>;
  static constexpr auto point_y = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, g2,
      g1_fixed, g1_keys, sign, send> ? PointY::lazy : PointY::eager) : among<F, g1, g2, g1_fixed,
      g1_keys, sign, send> ? PointY::lazy : PointY::eager;
  using addition = std::conditional_t<among<F, field, tower, gt, gt_fixed, pairing, pairing_fixed,
      hash, sm4, receive, exchange, ec_field, issue>, Addition::branching, Addition::complete>;
  using lookup = std::conditional_t<among<F, field, tower, point, pairing, pairing_fixed,
      membership, pairing_check, hash, sm4, ec_field, issue>, Lookup::indexed, Lookup::scan>;
  using point_table = std::conditional_t<among<F, any, g1, g2, g2_keys, g1_keys, sign, verify, send,
      ec_mul, ec_verify>, PointTable::common_z, PointTable::jacobian>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 6 : 8;
  using fixed_digits = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, FixedDigits::signed_,
      FixedDigits::positive>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::torus, GtTable::windows>;
  using sparse_mul = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, SparseMul::sums, SparseMul::karatsuba>;
  static constexpr auto stored_lines = among<F, any, pairing_fixed, pairing_check, receive,
      exchange> ? StoredLines::normalised : StoredLines::plain;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  using t_power = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, TPower::compressed, TPower::naf>;
  static constexpr auto pairing_kernels = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? 1 :
      among<F, any, pairing, pairing_fixed, pairing_check, verify, receive, exchange> ? 2 : 1;
  static constexpr auto team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? Team::small : Team::never;
  static constexpr auto warp_team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? WarpTeam::tiny : WarpTeam::never;
  static constexpr auto lockstep = among<F, g2, gt, pairing, pairing_fixed, pairing_check, g2_keys,
      sign, verify, send, receive, exchange> ? Lockstep::on : Lockstep::off;
  using recipient = std::conditional_t<among<F, any, send>, Recipient::tables, Recipient::point>;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::factored, Reduction::generic>;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_verify>, Formulas::flat,
      Formulas::usual>;
  using fixed_sum = std::conditional_t<among<F, any, g1_fixed, g2_fixed, g2_keys, g1_keys, sign,
      verify, send, ec_fixed, ec_sign, ec_verify>, FixedSum::xyzz, FixedSum::jacobian>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::block, BatchInverse::off>;
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::circuit, Sbox::global>;
  static constexpr auto interleave = among<F, any, sm4> ? 8 : 1;
  static constexpr auto steps = among<F, verify> ? Steps::parallel : among<F, any, sign, send,
      receive, exchange> ? Steps::split : Steps::fused;
  static constexpr auto wipe = Wipe::on;
  static constexpr auto buffers = Buffers::pooled;
  static constexpr auto transfer = Transfer::streams;
  static constexpr auto streams = among<F, hash, sm4> ? 8 : 3;
  static constexpr auto chunks = among<F, hash, sm4> ? Chunks::balanced : Chunks::waves;
  static constexpr auto block = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F, gt,
      gt_fixed, pairing, pairing_fixed, pairing_check, sm4, verify, receive, exchange, ec_mul,
      ec_verify> ? 256 : 128) : among<F, g2_fixed> ? 384 : among<F, pairing, pairing_fixed,
      pairing_check, sm4, verify, receive, exchange, ec_mul, ec_verify> ? 256 : 128;
  static constexpr auto warps = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g2_keys> ? 12 : among<F, g1, g1_fixed, g1_keys, sign, send, ec_mul, ec_fixed, ec_sign,
      ec_verify> ? 16 : 8) : among<F, g2, g2_fixed, membership, g2_keys> ? 12 : among<F, g1,
      g1_fixed, g1_keys, sign, send, ec_mul, ec_fixed, ec_sign, ec_verify> ? 16 : 8;
  static constexpr auto ballast = among<kind_of<Curve>, on_bls12_381, on_12_limbs> ? (among<F,
      g1_fixed, g1_keys, sign, send> ? 2000 : among<F, g1, g2, g2_fixed, membership> ? 4000 : 0) :
      among<F, g2> ? 4000 : among<F, g1, g1_fixed, g1_keys, sign, send> ? 2000 : 0;
  static constexpr auto grid = among<F, sm4> ? Grid::resident : Grid::batch;
};

template <Family F, class Curve>
struct Hardened<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto montgomery_order = among<F, hash, sm4, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify, issue> ? MontgomeryOrder::separated : MontgomeryOrder::interleaved;
  static constexpr auto cpu_mul = among<kind_of<Curve>, on_bn254, on_bls12_381> ? (among<F, hash,
      sm4, ec_field, ec_mul, ec_fixed, ec_sign, ec_verify, issue> ? CpuMul::mulx : CpuMul::routines)
      : CpuMul::mulx;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using fq2_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field, ec_mul,
      ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>, Fq2Mul::karatsuba>;
  using fq6_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, any, tower, gt, gt_fixed, pairing, pairing_fixed, membership,
      pairing_check, sign, verify, send, receive, exchange>, Fq6Mul::lazy, Fq6Mul::karatsuba>,
      Fq6Mul::karatsuba>;
  using doubling = std::conditional_t<among<F, any, point, g1, g2, membership, pairing_check,
      g2_keys, g1_keys, sign, verify, send>, Doubling::halved, Doubling::plain>;
  using addition = std::conditional_t<among<F, field, tower, gt, gt_fixed, pairing, pairing_fixed,
      hash, sm4, receive, exchange, ec_field, issue>, Addition::branching, Addition::complete>;
  using lookup = std::conditional_t<among<F, field, tower, point, pairing, pairing_fixed,
      membership, pairing_check, hash, sm4, ec_field, issue>, Lookup::indexed, Lookup::scan>;
  using point_table = std::conditional_t<among<F, any, g1, g2, g2_keys, g1_keys, sign, verify, send,
      ec_mul, ec_verify>, PointTable::common_z, PointTable::jacobian>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 6 : 8;
  using fixed_digits = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, FixedDigits::signed_,
      FixedDigits::positive>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::torus, GtTable::windows>;
  using sparse_mul = std::conditional_t<among<kind_of<Curve>, on_bn254, on_bls12_381>,
      std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify, receive,
      exchange>, SparseMul::lazy, SparseMul::karatsuba>, SparseMul::karatsuba>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  using t_power = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, TPower::compressed, TPower::naf>;
  static constexpr auto warp_team = among<F, any, gt, pairing, pairing_fixed, pairing_check, sign,
      verify, send, receive, exchange> ? WarpTeam::tiny : WarpTeam::never;
  using recipient = std::conditional_t<among<F, any, send>, Recipient::tables, Recipient::point>;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_verify>, Formulas::flat,
      Formulas::usual>;
  using fixed_sum = std::conditional_t<among<F, any, g1_fixed, g2_fixed, g2_keys, g1_keys, sign,
      verify, send, ec_fixed, ec_sign, ec_verify>, FixedSum::xyzz, FixedSum::jacobian>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::thread, BatchInverse::off>;
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::circuit, Sbox::global>;
  static constexpr auto interleave = among<F, any, sm4> ? 8 : 1;
  static constexpr auto wipe = Wipe::on;
};

// The algorithms of Xie et al., on the field arithmetic of `best`.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Xie;

template <Family F, class Curve>
struct Xie<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = Inline::add;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using fq2_mul = std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field,
      ec_mul, ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>;
  using scalar_mul = std::conditional_t<among<F, any, g1, g2, gt, g2_keys, g1_keys, sign, verify,
      send, exchange>, ScalarMul::binary, ScalarMul::glv_sac>;
  using gt_exp = std::conditional_t<among<F, any, gt, sign, verify, send, exchange>, GtExp::naf,
      GtExp::scalar_mul>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::comb, GtTable::windows>;
  using table_build = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, TableBuild::xie,
      TableBuild::runs>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  static constexpr auto id_cache = among<F, any, verify, send> ? IdCache::off : IdCache::lru;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
};

template <Family F, class Curve>
struct Xie<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  static constexpr auto unroll = Unroll::fq;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using scalar_mul = std::conditional_t<among<F, any, g1, g2, gt, g2_keys, g1_keys, sign, verify,
      send, exchange>, ScalarMul::binary, ScalarMul::glv_sac>;
  using gt_exp = std::conditional_t<among<F, any, gt, sign, verify, send, exchange>, GtExp::naf,
      GtExp::scalar_mul>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::comb, GtTable::windows>;
  using table_build = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, TableBuild::xie,
      TableBuild::runs>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  static constexpr auto id_cache = among<F, any, verify, send> ? IdCache::off : IdCache::lru;
  static constexpr auto sign_table = among<F, any, sign> ? SignTable::on : SignTable::off;
  static constexpr auto miller_lines = among<F, any, receive, exchange> ? MillerLines::on :
      MillerLines::off;
};

// The control group of Xie et al., which has no tables and no stored lines.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct XiePlain;

template <Family F, class Curve>
struct XiePlain<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  static constexpr auto unroll = Unroll::fq;
  static constexpr auto inline_ = Inline::add;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using fq2_mul = std::conditional_t<among<F, field, g1, g1_fixed, hash, sm4, g1_keys, ec_field,
      ec_mul, ec_fixed, ec_sign, ec_verify, issue>, Fq2Mul::karatsuba, Fq2Mul::lazy>;
  using scalar_mul = std::conditional_t<among<F, any, g1, g2, gt, g2_keys, g1_keys, sign, verify,
      send, exchange>, ScalarMul::binary, ScalarMul::glv_sac>;
  using gt_exp = std::conditional_t<among<F, any, gt, sign, verify, send, exchange>, GtExp::naf,
      GtExp::scalar_mul>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::comb, GtTable::windows>;
  using table_build = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, TableBuild::xie,
      TableBuild::runs>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  static constexpr auto precompute = among<F, any, g2_keys, g1_keys, sign, verify, send, exchange> ?
      Precompute::off : Precompute::on;
  static constexpr auto id_cache = among<F, any, verify, send> ? IdCache::off : IdCache::lru;
};

template <Family F, class Curve>
struct XiePlain<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  static constexpr auto unroll = Unroll::fq;
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using scalar_mul = std::conditional_t<among<F, any, g1, g2, gt, g2_keys, g1_keys, sign, verify,
      send, exchange>, ScalarMul::binary, ScalarMul::glv_sac>;
  using gt_exp = std::conditional_t<among<F, any, gt, sign, verify, send, exchange>, GtExp::naf,
      GtExp::scalar_mul>;
  using gt_table = std::conditional_t<among<F, any, gt_fixed, sign, verify, send, exchange>,
      GtTable::comb, GtTable::windows>;
  using table_build = std::conditional_t<among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys,
      g1_keys, sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify>, TableBuild::xie,
      TableBuild::runs>;
  using final_exp = std::conditional_t<among<F, any, pairing, pairing_fixed, pairing_check, verify,
      receive, exchange>, FinalExp::xie, FinalExp::scott>;
  static constexpr auto precompute = among<F, any, g2_keys, g1_keys, sign, verify, send, exchange> ?
      Precompute::off : Precompute::on;
  static constexpr auto id_cache = among<F, any, verify, send> ? IdCache::off : IdCache::lru;
};

// gECC as its paper describes it, for SM2's curve and P-256.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Gecc;

template <Family F, class Curve>
struct Gecc<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::additions, Reduction::generic>;
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>,
      UnknownPoint::batch_affine, UnknownPoint::signed_windows>;
  using fixed_point = std::conditional_t<among<F, any, ec_fixed, ec_sign, ec_verify>,
      FixedPoint::batch_affine, FixedPoint::windows>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::block, BatchInverse::off>;
  static constexpr auto l2_window = among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify> ?
      L2Window::on : L2Window::off;
  static constexpr auto block = 256;
};

template <Family F, class Curve>
struct Gecc<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::additions, Reduction::generic>;
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>,
      UnknownPoint::batch_affine, UnknownPoint::signed_windows>;
  using fixed_point = std::conditional_t<among<F, any, ec_fixed, ec_sign, ec_verify>,
      FixedPoint::batch_affine, FixedPoint::windows>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::block, BatchInverse::off>;
};

// RapidEC as gECC describes it, in our own code.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct JacobianNaf;

template <Family F, class Curve>
struct JacobianNaf<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>, UnknownPoint::naf,
      UnknownPoint::signed_windows>;
  using fixed_point = std::conditional_t<among<F, any, ec_fixed, ec_sign, ec_verify>,
      FixedPoint::naf, FixedPoint::windows>;
  static constexpr auto naf_lanes = among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify> ? 4 : 1;
  static constexpr auto block = 256;
};

template <Family F, class Curve>
struct JacobianNaf<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>, UnknownPoint::naf,
      UnknownPoint::signed_windows>;
  using fixed_point = std::conditional_t<among<F, any, ec_fixed, ec_sign, ec_verify>,
      FixedPoint::naf, FixedPoint::windows>;
};

// Guess as its paper describes it, for P-256 and SM2's curve.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Guess;

template <Family F, class Curve>
struct Guess<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 16 : 8;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::additions, Reduction::generic>;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      Formulas::guess, Formulas::usual>;
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>, UnknownPoint::windows,
      UnknownPoint::signed_windows>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::host, BatchInverse::off>;
  using nonce_source = std::conditional_t<among<F, any, ec_sign>, NonceSource::hash_drbg,
      NonceSource::chacha20>;
  static constexpr auto buffers = Buffers::pooled;
  static constexpr auto transfer = Transfer::streams;
  static constexpr auto block = 256;
  static constexpr auto warps = 16;
};

template <Family F, class Curve>
struct Guess<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  using inverse = std::conditional_t<among<F, field, tower, gt, hash, sm4, ec_field, issue>,
      Inverse::fermat, Inverse::divsteps>;
  static constexpr auto fixed_window = among<F, any, g1_fixed, g2_fixed, gt_fixed, g2_keys, g1_keys,
      sign, verify, send, exchange, ec_fixed, ec_sign, ec_verify> ? 16 : 8;
  using reduction = std::conditional_t<among<F, any, ec_field, ec_mul, ec_fixed, ec_sign,
      ec_verify>, Reduction::additions, Reduction::generic>;
  using formulas = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      Formulas::guess, Formulas::usual>;
  using unknown_point = std::conditional_t<among<F, any, ec_mul, ec_verify>, UnknownPoint::windows,
      UnknownPoint::signed_windows>;
  using batch_inverse = std::conditional_t<among<F, any, ec_mul, ec_fixed, ec_sign, ec_verify>,
      BatchInverse::host, BatchInverse::off>;
  using nonce_source = std::conditional_t<among<F, any, ec_sign>, NonceSource::hash_drbg,
      NonceSource::chacha20>;
};

// SM4 as Li et al. describe it. On a CPU it is plain serial code.
template <Family F = any, Backend B = this_backend, class Curve = sm9::Curve>
struct Li;

template <Family F, class Curve>
struct Li<F, Backend::cuda, Curve> : Defaults<Backend::cuda> {
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::constant, Sbox::global>;
  static constexpr auto buffers = Buffers::pooled;
  static constexpr auto transfer = Transfer::streams;
  static constexpr auto streams = 8;
  static constexpr auto chunks = Chunks::shares;
  static constexpr auto block = 512;
};

template <Family F, class Curve>
struct Li<F, Backend::cpu, Curve> : Defaults<Backend::cpu> {
  using sbox = std::conditional_t<among<F, any, sm4>, Sbox::constant, Sbox::global>;
};

}  // namespace presets

}  // namespace gapsbench
// NOLINTEND(readability-avoid-nested-conditional-operator,modernize-avoid-c-style-cast,bugprone-forward-declaration-namespace)
// clang-format on
