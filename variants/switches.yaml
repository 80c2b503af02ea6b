# Every switch. A build sees it as the constant Config::<name>; a name or value that is a C++
# keyword gains a trailing underscore.
#
#   families   the families of operations.yaml that read it (default: all), with those that
#              families.yaml builds on them. A unit's Config holds no other switch.
#   backends   the back ends that read it (default: both)
#   needs      it has an effect only while other switches have one of these values
#   end_to_end it has no effect on kernel time
#   untuned    values that are there to be studied, and that `tune` does not try
#   conflicts  values that do not compile together, and are refused before a build
#   source     where GAPS, or the paper named, describes it

arith:
  summary: Limb arithmetic in plain C++, or as the processor's carry chains.
  values: [portable, ptx]
  default: ptx
  untuned: [portable]
  source: Low-level implementation

unroll:
  summary: Unroll nothing, the limb loops, or also the Miller loop and the power of t.
  values: ["off", fq, loops]
  default: loops
  untuned: ["off"]
  source: Low-level implementation

inline:
  summary: The highest level that is inlined. `add` is all of Fq but multiplication.
  values: ["off", add, fq, fq2]
  default: fq
  untuned: ["off"]
  source: Low-level implementation

cpu_limbs:
  summary: "`arith=ptx` on a CPU: its own 64-bit carries, or a slow model of the GPU's 32-bit code."
  values: [32, 64]
  default: 64
  untuned: [32]
  needs: {arith: [ptx]}
  backends: [cpu]

cpu_mul:
  summary: 64-bit limbs in plain C++, or with x86's mulx, adcx and adox where the processor has them.
  values: [plain, mulx]
  default: mulx
  needs: {arith: [ptx], cpu_limbs: [64], unroll: [fq, loops]}
  backends: [cpu]

inverse:
  summary: Inversion in Fq by Fermat's power, or by Bernstein and Yang's divsteps.
  values: [fermat, divsteps]
  default: fermat
  families: [point, g1, g1_fixed, g2, g2_fixed, pairing, ec_mul, ec_fixed]

fq2_mul:
  summary: Karatsuba in Fq2 with three reductions, or lazily with two.
  values: [karatsuba, lazy]
  default: karatsuba
  families: [tower, point, g2, g2_fixed, gt, gt_fixed, pairing, membership]

fq6_mul:
  summary: Reduce each Fq2 product of an Fq6 product or a cyclotomic squaring, or only the results.
  values: [karatsuba, lazy]
  default: karatsuba
  families: [tower, gt, gt_fixed, pairing, membership]

doubling:
  summary: Double a Jacobian point as usual, or with z halved, which spares four additions.
  values: [plain, halved]
  default: plain
  families: [point, g1, g2]
  backends: [cpu]

scalar_mul:
  summary: Double-and-add, wNAF of width 5, or GLV/GLS with sign-aligned columns.
  values: [binary, wnaf, glv_sac]
  default: glv_sac
  untuned: [binary, wnaf]
  needs: {gt_exp: [scalar_mul]}
  families: [g1, g2, gt]
  source: Algorithms 3 and 4

glv_window:
  summary: Columns per addition of `glv_sac` in G1. A thread's table has 2^(2w-1) entries.
  values: [1, 2, 3]
  default: 2
  needs: {scalar_mul: [glv_sac]}
  families: [g1]
  source: The case of unknown scalars

gls_window:
  summary: The same in G2 and GT, where the table has 2^(4w-1) entries.
  values: [1, 2, 3]
  default: 1
  untuned: [3]
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul]}
  families: [g2, gt]
  source: The case of unknown scalars

point_table:
  summary: Keep a thread's table of points Jacobian, or make it affine with one inversion.
  values: [jacobian, affine]
  default: jacobian
  needs: {scalar_mul: [glv_sac, wnaf], unknown_point: [signed_windows, windows]}
  families: [g1, g2, ec_mul]

gt_square:
  summary: Square in GT as in any Fq12, or by Granger and Scott's fast formula.
  values: [plain, cyclotomic]
  default: cyclotomic
  untuned: [plain]
  families: [gt, gt_fixed]
  source: Table 5

gt_exp:
  summary: Raise to a power in GT as `scalar_mul` says, or by the non-adjacent form.
  values: [scalar_mul, naf]
  default: scalar_mul
  untuned: [naf]
  families: [gt]
  source: Xie et al., Algorithm 4

fixed_window:
  summary: Bits of the scalar per entry of a fixed-base table.
  values: [4, 8, 12, 16]
  default: 8
  untuned: [4]
  needs: {fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]
  source: The case of known scalars

fixed_digits:
  summary: A window's digit is positive, or odd and of either sign, which halves the table.
  values: [positive, signed]
  default: positive
  needs: {table_build: [runs], gt_table: [windows], fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]

g1_table:
  summary: A fixed point over Fq has `fixed_window` bits per entry, or 20. That is 436 MB with signs.
  values: [common, wide]
  default: common
  needs: {fixed_point: [windows]}
  families: [g1_fixed, ec_fixed]
  backends: [cuda]

gt_table:
  summary: A fixed base in GT has a table per window, or one comb with `fixed_window` teeth.
  values: [windows, comb]
  default: windows
  families: [gt_fixed]
  source: Xie et al., Algorithms 5 and 6

table_build:
  summary: Fill a table entry by entry, in runs of additions, or by doubling earlier entries.
  values: [direct, runs, xie]
  default: runs
  untuned: [direct, xie]
  needs: {fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]
  source: Xie et al., Algorithm 1

miller:
  summary: Multiply by lines as whole Fq12 elements, or by sparse and sparse-by-sparse products.
  values: [dense, sparse]
  default: sparse
  untuned: [dense]
  families: [pairing]
  source: Algorithm 2

sparse_mul:
  summary: Multiply by a line in 13 products, or in six sums of three that are each reduced once.
  values: [karatsuba, sums]
  default: karatsuba
  needs: {miller: [sparse]}
  families: [pairing]

miller_loop:
  summary: Walk 6t + 2 in binary (15 additions) or in signed digits (10).
  values: [binary, signed]
  default: signed
  untuned: [binary]
  families: [pairing]
  source: Algorithm 1

final_exp:
  summary: The hard part after Devegili et al., by Scott's chain, or by that of Xie et al.
  values: [basic, scott, xie]
  default: scott
  untuned: [basic]
  families: [pairing]
  source: Computing the Final Exponentiation

t_power:
  summary: A power of t takes 10 products, or 7 by windows, or also compresses its long run of squarings.
  values: [naf, windows, compressed]
  default: naf
  needs: {final_exp: [scott, xie]}
  families: [pairing]

team:
  summary: Six lanes share an item's Fq12 work never, in batches of up to 80 a multiprocessor, or always.
  values: [never, small, always]
  default: never
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul], gls_window: [1]}
  families: [gt, pairing]

lockstep:
  summary: Barriers keep a block's warps at the same instructions. A scheme is then never fused.
  values: ["off", "on"]
  default: "off"
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul]}
  families: [g2, gt, pairing]
  backends: [cuda]

precompute:
  summary: Tables for the system's fixed bases P1, P2 and g.
  values: ["off", "on"]
  default: "on"
  untuned: ["off"]
  families: [g1_keys, g2_keys, sign, verify, send, exchange]
  source: Table 1, optimization II

recipient:
  summary: Multiply a recipient's point by r, or add [r h1]P1 and [r]Ppub from two tables.
  values: [point, tables]
  default: point
  families: [send]

id_cache:
  summary: Keep the points of the last two million identities.
  values: ["off", lru]
  default: lru
  needs: {recipient: [point]}
  families: [verify, send]
  source: Table 1, optimization I

sign_table:
  summary: With the workload `fixed_key`, a table for the signing key.
  values: ["off", "on"]
  default: "off"
  families: [sign]
  source: Xie et al., section 2

miller_lines:
  summary: With the workload `fixed_key`, the Miller loop's lines of the private key are stored.
  values: ["off", "on"]
  default: "off"
  families: [receive, exchange]
  source: Xie et al., Algorithms 2 and 3

number:
  summary: An element is 32-bit limbs in even and odd chains, 52-bit doubles, or spread over lanes.
  values: [limbs, doubles, lanes1, lanes2, lanes4]
  default: limbs
  untuned: [lanes1, lanes2, lanes4]
  families: [ec_field]
  source: gECC, section 4.1

reduction:
  summary: Reduce by multiplies, by rounds of additions, or by half as many additions in long chains.
  values: [generic, additions, factored]
  default: generic
  needs: {number: [limbs]}
  families: [ec_field, ec_mul, ec_fixed]
  source: gECC, section 4.2

formulas:
  summary: The usual Jacobian formulas, Guess's for few registers, or with the doubling all inlined.
  values: [usual, guess, flat]
  default: usual
  needs: {unknown_point: [signed_windows, windows, naf], fixed_point: [windows, naf]}
  families: [ec_mul, ec_fixed]
  source: Guess, Tables II to IV

unknown_point:
  summary: Jacobian NAF, windows with or without signs, or affine double-and-add for the whole batch.
  values: [naf, windows, signed_windows, batch_affine]
  default: signed_windows
  untuned: [naf, batch_affine]
  families: [ec_mul]
  source: gECC, Algorithm 3; Guess, Table V

window:
  summary: Bits of the scalar per addition of an unknown point.
  values: [1, 2, 3, 4, 5, 6]
  default: 4
  untuned: [1, 2]
  needs: {unknown_point: [signed_windows, windows]}
  families: [ec_mul]
  source: Guess, section III-E

fixed_point:
  summary: Add a known point's powers of two by NAF or in affine batches, or entries of windows.
  values: [naf, windows, batch_affine]
  default: windows
  untuned: [naf, batch_affine]
  families: [ec_fixed]
  source: gECC, section 3.3; Guess, section III-A

fixed_sum:
  summary: The sum of a table's entries is Jacobian, or keeps z^2 and z^3, which spares a squaring.
  values: [jacobian, xyzz]
  default: jacobian
  needs: {fixed_point: [windows]}
  families: [ec_fixed]

batch_inverse:
  summary: An inversion per item, per thread, per block by gather-apply-scatter, or on the host.
  values: ["off", thread, block, host]
  default: "off"
  families: [ec_mul, ec_fixed]
  source: gECC, section 3.2; Guess, section III-G

fusion:
  summary: Each batched addition and doubling is a kernel, or all are one, and share their passes.
  values: ["off", "on"]
  default: "on"
  needs: {unknown_point: [batch_affine], fixed_point: [batch_affine]}
  families: [ec_mul, ec_fixed]
  source: gECC, section 3.4

recompute:
  summary: A batched round stores its slopes' denominators and all their products, or computes again.
  values: ["off", "on"]
  default: "on"
  needs: {unknown_point: [batch_affine], fixed_point: [batch_affine]}
  families: [ec_mul, ec_fixed]
  source: gECC, sections 3.3 and 3.4

layout:
  summary: A batch's points lie one after another, or each limb has an array of its own.
  values: [rows, columns]
  default: columns
  needs: {unknown_point: [batch_affine], fixed_point: [batch_affine]}
  families: [ec_mul, ec_fixed]
  source: gECC, Figure 5

l2_window:
  summary: The products of a batched round persist in a part of the L2 cache that is set aside.
  values: ["off", "on"]
  default: "off"
  needs: {unknown_point: [batch_affine], fixed_point: [batch_affine]}
  families: [ec_mul, ec_fixed]
  backends: [cuda]
  source: gECC, section 3.3

nonce_source:
  summary: Nonces come from ChaCha20, or from Hash_DRBG with SHA-256.
  values: [chacha20, hash_drbg]
  default: chacha20
  families: [ec_sign]
  source: Guess, section III-H

sbox:
  summary: SM4's S-box is bytes in one of three memories, or T-tables with a copy in every bank.
  values: [global, constant, shared, t_tables]
  default: global
  untuned: [constant]
  families: [sm4]
  source: Li et al., section 3

t_tables:
  summary: T-tables of 32 KB each, as far as shared memory holds them. Rotations replace the others.
  values: [1, 2, 4]
  default: 4
  needs: {sbox: [t_tables]}
  families: [sm4]

interleave:
  summary: SM4 blocks of one key that a thread has in flight.
  values: [1, 2, 4]
  default: 1
  families: [sm4]

steps:
  summary: A scheme is one kernel, one per step, or those with the power of g on a second stream.
  values: [fused, split, parallel]
  default: fused
  families: [sign, verify, send, receive, exchange]
  backends: [cuda]
  source: Table 1, optimization III

buffers:
  summary: End to end, allocate and free device buffers for each batch, or keep them.
  values: [per_batch, pooled]
  default: per_batch
  end_to_end: true
  backends: [cuda]

transfer:
  summary: End to end, copy pageable memory, pinned memory, or pinned chunks on several streams.
  values: [pageable, pinned, streams]
  default: pageable
  end_to_end: true
  backends: [cuda]

streams:
  summary: The streams that chunks take in turns. With 3, one arrives and one leaves while a third runs.
  values: [1, 2, 3, 4, 8, 16]
  default: 3
  untuned: [1]
  needs: {transfer: [streams]}
  end_to_end: true
  backends: [cuda]
  source: Li et al., section 4.2

chunks:
  summary: A chunk has an item per resident thread, is a stream's share, or grows as √bytes.
  values: [waves, shares, balanced]
  default: waves
  needs: {transfer: [streams]}
  end_to_end: true
  backends: [cuda]

block:
  summary: Threads per block.
  values: [64, 128, 256, 384, 512, 1024]
  default: 128
  untuned: [1024]  # It leaves a thread 64 registers, which only SM4 can do with.
  conflicts:
    - when: {block: [1024], batch_inverse: [block]}
      because: &shared_inversion >-
        a block that shares an inversion has at most 512 threads, to fit in shared memory.
        Use a smaller block, or batch_inverse=thread
    - when: {block: [1024], unknown_point: [batch_affine], batch_inverse: ["off", host]}
      because: *shared_inversion
    - when: {block: [1024], fixed_point: [batch_affine], batch_inverse: ["off", host]}
      because: *shared_inversion
  backends: [cuda]

warps:
  summary: Warps that must fit a multiprocessor. 8 leaves a thread 255 registers, 16 leaves 128.
  values: [8, 12, 16]
  default: 8
  backends: [cuda]

power_warps:
  summary: The same for the step that raises g, whose Fq12 wants more registers than G1 does.
  values: [8, 12, 16]
  default: 8
  needs: {steps: [split, parallel]}
  families: [sign, send]
  backends: [cuda]

grid:
  summary: Launch a thread per item, or only the resident blocks, which loop over the batch.
  values: [batch, resident]
  default: batch
  backends: [cuda]
