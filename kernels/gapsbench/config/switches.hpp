// Declares the switches, their values and their defaults.
// `python -m gapsbench.build.library_headers` writes this file from variants/.
#pragma once

#include <cstdint>

// clang-format off
// NOLINTBEGIN(bugprone-forward-declaration-namespace)
namespace gapsbench {

enum class Backend : std::uint8_t { cpu, cuda };

// The back end that this file is compiled for.
#ifdef __CUDACC__
constexpr Backend this_backend = Backend::cuda;
#else
constexpr Backend this_backend = Backend::cpu;
#endif

// The values of the switches. A policy is defined beside the concept that it satisfies.
// Satisfy ArithPolicy:
namespace Arith { struct portable; struct ptx; }
enum class Unroll : std::uint8_t { off, fq, loops };
enum class Inline : std::uint8_t { off, add, fq, fq2 };
enum class Multiplier : std::uint8_t { rows, even_odd };
enum class MontgomeryOrder : std::uint8_t { separated, interleaved };
enum class Operands : std::uint8_t { stack, registers };
enum class Correction : std::uint8_t { predicated, masked };
enum class CpuMul : std::uint8_t { plain, mulx, routines };
enum class CpuPack : std::uint8_t { off, ifma, model };
// Satisfy InversePolicy:
namespace Inverse { struct fermat; struct divsteps; }
enum class BlockInverse : std::uint8_t { off, on };
// Satisfy Fq2MulPolicy:
namespace Fq2Mul { struct karatsuba; struct lazy; }
// Satisfy Fq6MulPolicy:
namespace Fq6Mul { struct karatsuba; struct lazy; }
enum class Fq4Square : std::uint8_t { calls, inlined };
// Satisfy DoublingPolicy:
namespace Doubling { struct plain; struct halved; }
enum class PointY : std::uint8_t { eager, lazy };
// Satisfy AdditionPolicy:
namespace Addition { struct branching; struct complete; }
// Satisfy LookupPolicy:
namespace Lookup { struct indexed; struct scan; }
// Satisfy ScalarMulPolicy:
namespace ScalarMul { struct binary; struct wnaf; struct glv_sac; }
// Satisfy PointTablePolicy:
namespace PointTable { struct jacobian; struct affine; struct common_z; }
// Satisfy GtSquarePolicy:
namespace GtSquare { struct plain; struct cyclotomic; }
// Satisfy ScalarMulPolicy:
namespace GtExp { struct scalar_mul; struct naf; }
// Satisfy FixedDigitsPolicy:
namespace FixedDigits { struct positive; struct signed_; }
enum class G1Table : std::uint8_t { common, wide };
enum class ExtensionTable : std::uint8_t { common, wide };
// Satisfy GtTablePolicy:
namespace GtTable { struct windows; struct comb; struct torus; }
// Satisfy TableBuildPolicy:
namespace TableBuild { struct direct; struct runs; struct xie; }
// Satisfy LineProductPolicy:
namespace Miller { struct dense; struct sparse; }
// Satisfy LineProductPolicy:
namespace SparseMul { struct karatsuba; struct lazy; struct sums; }
enum class StoredLines : std::uint8_t { plain, normalised };
// Satisfy MillerLoopPolicy:
namespace MillerLoop { struct binary; struct signed_; }
// Satisfy FinalExpPolicy:
namespace FinalExp { struct basic; struct scott; struct xie; }
// Satisfy TPowerPolicy:
namespace TPower { struct naf; struct windows; struct compressed; }
enum class Team : std::uint8_t { never, small, always };
enum class WarpTeam : std::uint8_t { never, tiny, always };
enum class Lockstep : std::uint8_t { off, on };
enum class Precompute : std::uint8_t { off, on };
// Satisfy RecipientPolicy:
namespace Recipient { struct point; struct tables; }
enum class IdCache : std::uint8_t { off, lru };
enum class SignTable : std::uint8_t { off, on };
enum class MillerLines : std::uint8_t { off, on };
// Satisfy NumberPolicy:
namespace Number { struct limbs; struct doubles; struct lanes1; struct lanes2; struct lanes4; }
// Satisfy ReductionPolicy:
namespace Reduction { struct generic; struct additions; struct factored; }
// Satisfy FormulasPolicy:
namespace Formulas { struct usual; struct guess; struct flat; }
// Satisfy UnknownPointPolicy:
namespace UnknownPoint { struct naf; struct windows; struct signed_windows; struct batch_affine; }
// Satisfy FixedPointPolicy:
namespace FixedPoint { struct naf; struct windows; struct batch_affine; }
// Satisfy FixedSumPolicy:
namespace FixedSum { struct jacobian; struct xyzz; }
// Satisfy BatchInversePolicy:
namespace BatchInverse { struct off; struct thread; struct block; struct host; }
enum class Fusion : std::uint8_t { off, on };
enum class Recompute : std::uint8_t { off, products, on };
enum class Layout : std::uint8_t { rows, columns };
enum class L2Window : std::uint8_t { off, on };
// Satisfy NonceSourcePolicy:
namespace NonceSource { struct chacha20; struct hash_drbg; }
// Satisfy SboxPolicy:
namespace Sbox { struct global; struct constant; struct shared; struct t_tables; struct circuit; }
enum class Steps : std::uint8_t { fused, split, parallel };
enum class Wipe : std::uint8_t { off, on };
enum class Buffers : std::uint8_t { per_batch, pooled };
enum class Transfer : std::uint8_t { pageable, pinned, streams };
enum class Chunks : std::uint8_t { waves, shares, balanced };
enum class Grid : std::uint8_t { batch, resident };

// A Config is a struct with a member for every switch. This one has their defaults.
template <Backend B>
struct Defaults {
  static constexpr Backend backend = B;
  using arith = Arith::ptx;
  static constexpr auto unroll = Unroll::loops;
  static constexpr auto inline_ = Inline::fq;
  static constexpr auto multiplier = Multiplier::even_odd;
  static constexpr auto montgomery_order = MontgomeryOrder::separated;
  static constexpr auto operands = Operands::registers;
  static constexpr auto correction = Correction::predicated;
  static constexpr auto cpu_limbs = 64;
  static constexpr auto cpu_mul = CpuMul::mulx;
  static constexpr auto cpu_pack = CpuPack::off;
  using inverse = Inverse::fermat;
  static constexpr auto block_inverse = BlockInverse::off;
  using fq2_mul = Fq2Mul::karatsuba;
  using fq6_mul = Fq6Mul::karatsuba;
  static constexpr auto fq4_square = Fq4Square::calls;
  using doubling = Doubling::plain;
  static constexpr auto point_y = PointY::eager;
  using addition = Addition::branching;
  using lookup = Lookup::indexed;
  using scalar_mul = ScalarMul::glv_sac;
  static constexpr auto glv_window = 2;
  static constexpr auto gls_window = 1;
  using point_table = PointTable::jacobian;
  using gt_square = GtSquare::cyclotomic;
  using gt_exp = GtExp::scalar_mul;
  static constexpr auto fixed_window = 8;
  using fixed_digits = FixedDigits::positive;
  static constexpr auto g1_table = G1Table::common;
  static constexpr auto extension_table = ExtensionTable::common;
  using gt_table = GtTable::windows;
  using table_build = TableBuild::runs;
  using miller = Miller::sparse;
  using sparse_mul = SparseMul::karatsuba;
  static constexpr auto stored_lines = StoredLines::plain;
  using miller_loop = MillerLoop::signed_;
  using final_exp = FinalExp::scott;
  using t_power = TPower::naf;
  static constexpr auto pairing_kernels = 1;
  static constexpr auto team = Team::never;
  static constexpr auto warp_team = WarpTeam::never;
  static constexpr auto lockstep = Lockstep::off;
  static constexpr auto precompute = Precompute::on;
  using recipient = Recipient::point;
  static constexpr auto id_cache = IdCache::lru;
  static constexpr auto sign_table = SignTable::off;
  static constexpr auto miller_lines = MillerLines::off;
  using number = Number::limbs;
  using reduction = Reduction::generic;
  using formulas = Formulas::usual;
  using unknown_point = UnknownPoint::signed_windows;
  static constexpr auto window = 4;
  using fixed_point = FixedPoint::windows;
  static constexpr auto naf_lanes = 1;
  using fixed_sum = FixedSum::jacobian;
  using batch_inverse = BatchInverse::off;
  static constexpr auto fusion = Fusion::on;
  static constexpr auto recompute = Recompute::on;
  static constexpr auto layout = Layout::columns;
  static constexpr auto l2_window = L2Window::off;
  using nonce_source = NonceSource::chacha20;
  using sbox = Sbox::global;
  static constexpr auto t_tables = 4;
  static constexpr auto interleave = 1;
  static constexpr auto steps = Steps::fused;
  static constexpr auto wipe = Wipe::off;
  static constexpr auto buffers = Buffers::per_batch;
  static constexpr auto transfer = Transfer::pageable;
  static constexpr auto streams = 3;
  static constexpr auto chunks = Chunks::waves;
  static constexpr auto block = 128;
  static constexpr auto warps = 8;
  static constexpr auto power_warps = 8;
  static constexpr auto ballast = 0;
  static constexpr auto grid = Grid::batch;
};

// Each of these changes one switch of a Config, as in WithWarps<presets::Best<>, 16>.
template <class Config, class Value>
struct WithArith : Config { using arith = Value; };
template <class Config, Unroll Value>
struct WithUnroll : Config { static constexpr auto unroll = Value; };
template <class Config, Inline Value>
struct WithInline : Config { static constexpr auto inline_ = Value; };
template <class Config, Multiplier Value>
struct WithMultiplier : Config { static constexpr auto multiplier = Value; };
template <class Config, MontgomeryOrder Value>
struct WithMontgomeryOrder : Config { static constexpr auto montgomery_order = Value; };
template <class Config, Operands Value>
struct WithOperands : Config { static constexpr auto operands = Value; };
template <class Config, Correction Value>
struct WithCorrection : Config { static constexpr auto correction = Value; };
template <class Config, int Value>
struct WithCpuLimbs : Config { static constexpr auto cpu_limbs = Value; };
template <class Config, CpuMul Value>
struct WithCpuMul : Config { static constexpr auto cpu_mul = Value; };
template <class Config, CpuPack Value>
struct WithCpuPack : Config { static constexpr auto cpu_pack = Value; };
template <class Config, class Value>
struct WithInverse : Config { using inverse = Value; };
template <class Config, BlockInverse Value>
struct WithBlockInverse : Config { static constexpr auto block_inverse = Value; };
template <class Config, class Value>
struct WithFq2Mul : Config { using fq2_mul = Value; };
template <class Config, class Value>
struct WithFq6Mul : Config { using fq6_mul = Value; };
template <class Config, Fq4Square Value>
struct WithFq4Square : Config { static constexpr auto fq4_square = Value; };
template <class Config, class Value>
struct WithDoubling : Config { using doubling = Value; };
template <class Config, PointY Value>
struct WithPointY : Config { static constexpr auto point_y = Value; };
template <class Config, class Value>
struct WithAddition : Config { using addition = Value; };
template <class Config, class Value>
struct WithLookup : Config { using lookup = Value; };
template <class Config, class Value>
struct WithScalarMul : Config { using scalar_mul = Value; };
template <class Config, int Value>
struct WithGlvWindow : Config { static constexpr auto glv_window = Value; };
template <class Config, int Value>
struct WithGlsWindow : Config { static constexpr auto gls_window = Value; };
template <class Config, class Value>
struct WithPointTable : Config { using point_table = Value; };
template <class Config, class Value>
struct WithGtSquare : Config { using gt_square = Value; };
template <class Config, class Value>
struct WithGtExp : Config { using gt_exp = Value; };
template <class Config, int Value>
struct WithFixedWindow : Config { static constexpr auto fixed_window = Value; };
template <class Config, class Value>
struct WithFixedDigits : Config { using fixed_digits = Value; };
template <class Config, G1Table Value>
struct WithG1Table : Config { static constexpr auto g1_table = Value; };
template <class Config, ExtensionTable Value>
struct WithExtensionTable : Config { static constexpr auto extension_table = Value; };
template <class Config, class Value>
struct WithGtTable : Config { using gt_table = Value; };
template <class Config, class Value>
struct WithTableBuild : Config { using table_build = Value; };
template <class Config, class Value>
struct WithMiller : Config { using miller = Value; };
template <class Config, class Value>
struct WithSparseMul : Config { using sparse_mul = Value; };
template <class Config, StoredLines Value>
struct WithStoredLines : Config { static constexpr auto stored_lines = Value; };
template <class Config, class Value>
struct WithMillerLoop : Config { using miller_loop = Value; };
template <class Config, class Value>
struct WithFinalExp : Config { using final_exp = Value; };
template <class Config, class Value>
struct WithTPower : Config { using t_power = Value; };
template <class Config, int Value>
struct WithPairingKernels : Config { static constexpr auto pairing_kernels = Value; };
template <class Config, Team Value>
struct WithTeam : Config { static constexpr auto team = Value; };
template <class Config, WarpTeam Value>
struct WithWarpTeam : Config { static constexpr auto warp_team = Value; };
template <class Config, Lockstep Value>
struct WithLockstep : Config { static constexpr auto lockstep = Value; };
template <class Config, Precompute Value>
struct WithPrecompute : Config { static constexpr auto precompute = Value; };
template <class Config, class Value>
struct WithRecipient : Config { using recipient = Value; };
template <class Config, IdCache Value>
struct WithIdCache : Config { static constexpr auto id_cache = Value; };
template <class Config, SignTable Value>
struct WithSignTable : Config { static constexpr auto sign_table = Value; };
template <class Config, MillerLines Value>
struct WithMillerLines : Config { static constexpr auto miller_lines = Value; };
template <class Config, class Value>
struct WithNumber : Config { using number = Value; };
template <class Config, class Value>
struct WithReduction : Config { using reduction = Value; };
template <class Config, class Value>
struct WithFormulas : Config { using formulas = Value; };
template <class Config, class Value>
struct WithUnknownPoint : Config { using unknown_point = Value; };
template <class Config, int Value>
struct WithWindow : Config { static constexpr auto window = Value; };
template <class Config, class Value>
struct WithFixedPoint : Config { using fixed_point = Value; };
template <class Config, int Value>
struct WithNafLanes : Config { static constexpr auto naf_lanes = Value; };
template <class Config, class Value>
struct WithFixedSum : Config { using fixed_sum = Value; };
template <class Config, class Value>
struct WithBatchInverse : Config { using batch_inverse = Value; };
template <class Config, Fusion Value>
struct WithFusion : Config { static constexpr auto fusion = Value; };
template <class Config, Recompute Value>
struct WithRecompute : Config { static constexpr auto recompute = Value; };
template <class Config, Layout Value>
struct WithLayout : Config { static constexpr auto layout = Value; };
template <class Config, L2Window Value>
struct WithL2Window : Config { static constexpr auto l2_window = Value; };
template <class Config, class Value>
struct WithNonceSource : Config { using nonce_source = Value; };
template <class Config, class Value>
struct WithSbox : Config { using sbox = Value; };
template <class Config, int Value>
struct WithTTables : Config { static constexpr auto t_tables = Value; };
template <class Config, int Value>
struct WithInterleave : Config { static constexpr auto interleave = Value; };
template <class Config, Steps Value>
struct WithSteps : Config { static constexpr auto steps = Value; };
template <class Config, Wipe Value>
struct WithWipe : Config { static constexpr auto wipe = Value; };
template <class Config, Buffers Value>
struct WithBuffers : Config { static constexpr auto buffers = Value; };
template <class Config, Transfer Value>
struct WithTransfer : Config { static constexpr auto transfer = Value; };
template <class Config, int Value>
struct WithStreams : Config { static constexpr auto streams = Value; };
template <class Config, Chunks Value>
struct WithChunks : Config { static constexpr auto chunks = Value; };
template <class Config, int Value>
struct WithBlock : Config { static constexpr auto block = Value; };
template <class Config, int Value>
struct WithWarps : Config { static constexpr auto warps = Value; };
template <class Config, int Value>
struct WithPowerWarps : Config { static constexpr auto power_warps = Value; };
template <class Config, int Value>
struct WithBallast : Config { static constexpr auto ballast = Value; };
template <class Config, Grid Value>
struct WithGrid : Config { static constexpr auto grid = Value; };

}  // namespace gapsbench
// NOLINTEND(bugprone-forward-declaration-namespace)
// clang-format on
