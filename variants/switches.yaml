# Declares every switch. C++ sees a switch as Config::<name>, which is a constant or a type. A name or
# value that is a C++ keyword gains a trailing underscore there. After a change here, run
# `python -m gapsbench.build.library_headers`.
#
#   summary     what `list switches` prints. Alternatives are described in the order of `values`.
#   values      all names, or all numbers. Quote "on" and "off", which YAML reads as booleans. Names
#               lie in an enum or a namespace such as Fq2Mul, which must be a free name in C++.
#   concept     for a switch that picks an algorithm: the C++ concept that its values satisfy. Each
#               value is then a type, called a policy, such as Fq2Mul::lazy. A user's header can be one too.
#   default     the value in a preset that does not set the switch
#   families    the families of operations.yaml that read the switch (default: all). The families
#               that families.yaml builds on them read it too. In other families it has its default.
#   backends    the back ends that read the switch (default: both)
#   needs       other switches, each with the values under which this switch has an effect
#   end_to_end  true if the switch changes only end-to-end time, and not kernel time
#   untuned     values that are there to be studied, and that `tune` does not try
#   conflicts   combinations of values that do not compile, and are refused before a build
#   source      where GAPS, or the paper that is named, describes the switch

arith:
  summary: Limb arithmetic is plain C++, or uses the processor's carry chains.
  values: [portable, ptx]
  default: ptx
  concept: ArithPolicy
  untuned: [portable]
  source: Low-level implementation

unroll:
  summary: Unroll nothing, or the limb loops, or also the Miller loop and the powers of t.
  values: ["off", fq, loops]
  default: loops
  untuned: ["off"]
  source: Low-level implementation

inline:
  summary: >-
    The highest level of the tower that is inlined. `add` inlines all of Fq but its multiplication.
  values: ["off", add, fq, fq2]
  default: fq
  untuned: ["off"]
  source: Low-level implementation

multiplier:
  summary: >-
    A row of a product is a carry chain of low halves and one of high halves, or a chain over the
    even limbs and one over the odd, in which each limb product is a single instruction.
  values: [rows, even_odd]
  default: even_odd
  needs: {arith: [ptx], unroll: [fq, loops], cpu_limbs: [32]}
  source: gECC, section 4.1

montgomery_order:
  summary: >-
    A multiplication forms its whole product and then reduces it, or reduces after each row. Only a
    prime with two spare bits, such as BN254's or BLS12-381's, has the latter.
  values: [separated, interleaved]
  default: separated
  needs: {arith: [ptx], multiplier: [even_odd], unroll: [fq, loops], cpu_limbs: [32]}
  families: [field, tower, point, g1, g1_fixed, g2, g2_fixed, gt, gt_fixed, pairing]

operands:
  summary: A called function gets its field elements and points on the stack, or in registers.
  values: [stack, registers]
  default: registers
  needs: {unroll: [fq, loops]}
  backends: [cuda]
  source: Low-level implementation

correction:
  summary: >-
    Add the modulus to a negative result by predicated instructions, which ptxas may turn into
    branches, or always add it under a mask. `multiplier=rows` has only the latter.
  values: [predicated, masked]
  default: predicated

cpu_limbs:
  summary: >-
    With `arith=ptx`, a CPU uses its own 64-bit carries, or a slow model of the GPU's 32-bit code.
  values: [32, 64]
  default: 64
  untuned: [32]
  needs: {arith: [ptx]}
  backends: [cpu]

cpu_mul:
  summary: >-
    Multiply 64-bit limbs in plain C++, or with x86's mulx, adcx and adox where the processor has
    them. `routines` also makes each operation in Fq2 one call of such code, whatever `inline` says,
    on a curve with u^2 = -1 whose prime has 2 spare bits in 8 limbs, or 3 in 12.
  values: [plain, mulx, routines]
  default: mulx
  needs: {arith: [ptx], cpu_limbs: [64], unroll: [fq, loops]}
  backends: [cpu]

cpu_pack:
  summary: >-
    A CPU computes one item at a time, or packs of eight with AVX-512 IFMA where the processor has
    it, or packs in a slow model of those instructions. Packs always reduce lazily.
  values: ["off", ifma, model]
  default: "off"
  untuned: [model]
  needs: {arith: [ptx], cpu_limbs: [64], reduction: [generic], addition: [branching],
          lookup: [indexed], team: [never, small], wipe: ["off"]}
  families: [g1, g1_fixed, g2, g2_fixed, gt, gt_fixed, pairing, ec_mul, ec_fixed]
  backends: [cpu]

inverse:
  summary: Invert in Fq by Fermat's little theorem, or by Bernstein and Yang's divsteps.
  values: [fermat, divsteps]
  default: fermat
  concept: InversePolicy
  families: [point, g1, g1_fixed, g2, g2_fixed, gt_fixed, pairing, ec_mul, ec_fixed]

block_inverse:
  summary: >-
    Each warp inverts for itself, or one warp inverts for its block. That applies to the result of a
    multiplication in G1 or G2, and to a point's table on the other curves.
  values: ["off", "on"]
  default: "off"
  families: [g1, g1_fixed, g2, g2_fixed, ec_mul]
  backends: [cuda]

fq2_mul:
  summary: Karatsuba in Fq2 with three reductions, or lazily with two.
  values: [karatsuba, lazy]
  default: karatsuba
  concept: Fq2MulPolicy
  families: [tower, point, g2, g2_fixed, gt, gt_fixed, pairing]

fq6_mul:
  summary: In an Fq6 product or a cyclotomic squaring, reduce each Fq2 product, or only the results.
  values: [karatsuba, lazy]
  default: karatsuba
  concept: Fq6MulPolicy
  families: [tower, gt, gt_fixed, pairing]

fq4_square:
  summary: >-
    A lazy cyclotomic squaring calls its products and reductions, or has them inlined, so that its
    additions run beside them.
  values: [calls, inlined]
  default: calls
  needs: {fq6_mul: [lazy]}
  families: [gt, gt_fixed, pairing]
  backends: [cuda]

doubling:
  summary: Double a Jacobian point as usual, or with z halved, which spares four additions.
  values: [plain, halved]
  default: plain
  concept: DoublingPolicy
  families: [point, g1, g2]

point_y:
  summary: >-
    The y of a doubled or added point is a difference of two products. Reduce each product,
    or only the difference.
  values: [eager, lazy]
  default: eager
  families: [point, g1, g1_fixed, g2, g2_fixed]

addition:
  summary: >-
    Adding points branches to handle equal and infinite ones, or is complete, with no branch and one
    squaring more.
  values: [branching, complete]
  default: branching
  concept: AdditionPolicy
  families: [point, g1, g1_fixed, g2, g2_fixed, ec_mul, ec_fixed]

lookup:
  summary: >-
    A scalar's digit indexes a table, or the whole table is scanned so that no address reveals the
    digit. With `scan`, SM9's encryption also computes SM4's S-box.
  values: [indexed, scan]
  default: indexed
  concept: LookupPolicy
  untuned: [scan]
  families: [g1, g1_fixed, g2, g2_fixed, gt, gt_fixed, receive, ec_mul, ec_fixed]

scalar_mul:
  summary: >-
    Multiply a variable base by double-and-add, by wNAF of width 5, or by GLV/GLS with sign-aligned
    columns.
  values: [binary, wnaf, glv_sac]
  default: glv_sac
  concept: ScalarMulPolicy
  untuned: [binary, wnaf]
  needs: {gt_exp: [scalar_mul]}
  families: [g1, g2, gt]
  source: Algorithms 3 and 4

glv_window:
  summary: >-
    The w bits of each half of the scalar that one addition of `glv_sac` covers in G1. A thread's
    table has 2^(2w-1) entries.
  values: [1, 2, 3]
  default: 2
  needs: {scalar_mul: [glv_sac]}
  families: [g1]
  source: The case of unknown scalars

gls_window:
  summary: >-
    The w bits of each quarter of the scalar that one addition of `glv_sac` covers in G2 and GT. A
    thread's table has 2^(4w-1) entries.
  values: [1, 2, 3]
  default: 1
  untuned: [3]
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul]}
  families: [g2, gt]
  source: The case of unknown scalars

point_table:
  summary: >-
    Keep a thread's table of points Jacobian, make it affine with one inversion, or give its points
    a common z, which takes none. The last is for pairing curves, and elsewhere means `affine`.
  values: [jacobian, affine, common_z]
  default: jacobian
  concept: PointTablePolicy
  needs: {scalar_mul: [glv_sac, wnaf], unknown_point: [signed_windows, windows]}
  families: [g1, g2, ec_mul]

gt_square:
  summary: Square in GT as in any Fq12, or by Granger and Scott's fast formula.
  values: [plain, cyclotomic]
  default: cyclotomic
  concept: GtSquarePolicy
  untuned: [plain]
  families: [gt, gt_fixed]
  source: Table 5

gt_exp:
  summary: Raise to a power in GT as `scalar_mul` says, or by the non-adjacent form.
  values: [scalar_mul, naf]
  default: scalar_mul
  concept: ScalarMulPolicy
  untuned: [naf]
  families: [gt]
  source: Xie et al., Algorithm 4

fixed_window:
  summary: The bits of the scalar that each lookup in a fixed-base table covers.
  values: [4, 5, 6, 8, 12, 16]
  default: 8
  untuned: [4]
  needs: {fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]
  source: The case of known scalars

fixed_digits:
  summary: >-
    The digits of a fixed-base multiplication are positive, or odd and signed, which halves the
    table.
  values: [positive, signed]
  default: positive
  concept: FixedDigitsPolicy
  needs: {table_build: [runs], gt_table: [windows, torus], fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]

g1_table:
  summary: >-
    The table of a fixed point over Fq has windows of `fixed_window` bits, or of 20 bits. With
    signed digits, the latter takes 436 MB, or 654 MB for 12 limbs.
  values: [common, wide]
  default: common
  needs: {fixed_point: [windows]}
  families: [g1_fixed, ec_fixed]
  backends: [cuda]

extension_table:
  summary: >-
    The table of a fixed base in G2 or on the torus has windows of `fixed_window` bits, or of 18
    bits. With signed digits and 8 limbs, the latter takes 252 MB in G2 and 377 MB on the torus.
  values: [common, wide]
  default: common
  families: [g2_fixed, gt_fixed]
  backends: [cuda]

gt_table:
  summary: >-
    A fixed base in GT has a table per window, one comb with `fixed_window` teeth, or a table per
    window whose entries lie on the torus, at half the size.
  values: [windows, comb, torus]
  default: windows
  concept: GtTablePolicy
  families: [gt_fixed]
  source: Xie et al., Algorithms 5 and 6

table_build:
  summary: >-
    Fill a fixed-base table entry by entry, in runs of additions, or by doubling earlier entries.
  values: [direct, runs, xie]
  default: runs
  concept: TableBuildPolicy
  untuned: [direct, xie]
  needs: {fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, gt_fixed, ec_fixed]
  source: Xie et al., Algorithm 1

miller:
  summary: Multiply by lines as whole Fq12 elements, or by sparse and sparse-by-sparse products.
  values: [dense, sparse]
  default: sparse
  concept: LineProductPolicy
  untuned: [dense]
  families: [pairing]
  source: Algorithm 2

sparse_mul:
  summary: >-
    Multiply by a line with 13 Fq2 products, or with those left unreduced until the end, or with six
    sums of three products, each reduced once.
  values: [karatsuba, lazy, sums]
  default: karatsuba
  concept: LineProductPolicy
  needs: {miller: [sparse]}
  families: [pairing]

stored_lines:
  summary: >-
    A fixed point's lines are stored with three coefficients, or divided by one of them.
  values: [plain, normalised]
  default: plain
  families: [pairing_fixed, pairing_check, receive, exchange]

miller_loop:
  summary: >-
    The Miller loop takes its count in binary or in signed digits. On SM9 that is 15 additions or 10.
  values: [binary, signed]
  default: signed
  concept: MillerLoopPolicy
  untuned: [binary]
  families: [pairing]
  source: Algorithm 1

final_exp:
  summary: >-
    Compute the final exponentiation's hard part as Devegili et al., as Scott et al., or as Xie et
    al. do. A BLS12 curve has one chain, whose powers `basic` takes by square-and-multiply.
  values: [basic, scott, xie]
  default: scott
  concept: FinalExpPolicy
  untuned: [basic]
  families: [pairing]
  source: Computing the Final Exponentiation

t_power:
  summary: >-
    Raise to the power t by NAF (10 products on SM9), by windows (7), or by windows with compressed
    squarings.
  values: [naf, windows, compressed]
  default: naf
  concept: TPowerPolicy
  needs: {final_exp: [scott, xie]}
  families: [pairing]

pairing_kernels:
  summary: The Miller loop and the final exponentiation run as one kernel, or as two.
  values: [1, 2]
  default: 1
  families: [pairing]
  backends: [cuda]

team:
  summary: >-
    When a team of six lanes shares an item's work in Fq12. `small` means in batches of up to 80
    items per multiprocessor, or 120 with blocks of 256 threads or more.
  values: [never, small, always]
  default: never
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul], gls_window: [1]}
  families: [gt, pairing]

warp_team:
  summary: >-
    When each member of a team is four lanes, so that an item takes a warp. `tiny` means in batches
    of up to 8 items per multiprocessor.
  values: [never, tiny, always]
  default: never
  needs: {team: [small, always], scalar_mul: [glv_sac], gt_exp: [scalar_mul], gls_window: [1]}
  families: [gt, pairing]

lockstep:
  summary: >-
    Barriers keep a block's warps at the same instructions. A scheme's steps are then never fused.
  values: ["off", "on"]
  default: "off"
  needs: {scalar_mul: [glv_sac], gt_exp: [scalar_mul]}
  families: [g2, gt, pairing]
  backends: [cuda]

precompute:
  summary: Precompute tables for the system's fixed bases P1, P2 and g.
  values: ["off", "on"]
  default: "on"
  untuned: ["off"]
  families: [g1_keys, g2_keys, sign, verify, send, exchange]
  source: Table 1, optimization II

recipient:
  summary: Multiply a recipient's point by r, or add [r h1]P1 and [r]Ppub from two tables.
  values: [point, tables]
  default: point
  concept: RecipientPolicy
  families: [send]

id_cache:
  summary: Cache the public points of the last two million identities.
  values: ["off", lru]
  default: lru
  needs: {recipient: [point]}
  families: [verify, send]
  source: Table 1, optimization I

sign_table:
  summary: With the workload `fixed_key`, precompute a table for the signing key.
  values: ["off", "on"]
  default: "off"
  families: [sign]
  source: Xie et al., section 2

miller_lines:
  summary: With the workload `fixed_key`, precompute the Miller loop's lines for the private key.
  values: ["off", "on"]
  default: "off"
  families: [receive, exchange]
  source: Xie et al., Algorithms 2 and 3

number:
  summary: >-
    Store a field element as 32-bit limbs, as 52-bit limbs in doubles, or spread over 1, 2 or 4
    lanes. Only the operations `fq_mul` read it.
  values: [limbs, doubles, lanes1, lanes2, lanes4]
  default: limbs
  concept: NumberPolicy
  untuned: [lanes1, lanes2, lanes4]
  families: [ec_field]
  source: gECC, section 4.1

reduction:
  summary: >-
    Montgomery reduction uses multiplies, rounds of additions, or half as many additions in long
    carry chains.
  values: [generic, additions, factored]
  default: generic
  concept: ReductionPolicy
  needs: {number: [limbs]}
  families: [ec_field, ec_mul, ec_fixed]
  source: gECC, section 4.2

formulas:
  summary: >-
    Use the usual Jacobian formulas, those of Guess for few registers, or a doubling with all its
    products inlined.
  values: [usual, guess, flat]
  default: usual
  concept: FormulasPolicy
  needs: {unknown_point: [signed_windows, windows, naf], fixed_point: [windows, naf]}
  families: [ec_mul, ec_fixed]
  source: Guess, Tables II to IV

unknown_point:
  summary: >-
    Multiply a variable point by NAF, by unsigned or signed windows, or by affine double-and-add
    over the whole batch.
  values: [naf, windows, signed_windows, batch_affine]
  default: signed_windows
  concept: UnknownPointPolicy
  untuned: [naf, batch_affine]
  families: [ec_mul]
  source: gECC, Algorithm 3; Guess, Table V

window:
  summary: The bits of the scalar per addition, when a variable point is multiplied by windows.
  values: [1, 2, 3, 4, 5, 6]
  default: 4
  untuned: [1, 2]
  needs: {unknown_point: [signed_windows, windows]}
  families: [ec_mul]
  source: Guess, section III-E

fixed_point:
  summary: >-
    Multiply a fixed point by NAF over its stored doublings, by a table of windows, or by affine
    additions over the whole batch.
  values: [naf, windows, batch_affine]
  default: windows
  concept: FixedPointPolicy
  untuned: [naf, batch_affine]
  families: [ec_fixed]
  source: gECC, section 3.3; Guess, section III-A

naf_lanes:
  summary: >-
    The lanes that share each number of a point multiplication by NAF, and of an item's own inversion
    by Fermat. Beside batched affine rounds, it is always one.
  values: [1, 4]
  default: 1
  untuned: [4]
  needs: {reduction: [generic], unknown_point: [naf], fixed_point: [naf]}
  families: [ec_mul, ec_fixed]
  source: gECC, section 5.4

fixed_sum:
  summary: >-
    Sum a table's entries in Jacobian coordinates, or in XYZZ coordinates, which spares a squaring.
  values: [jacobian, xyzz]
  default: jacobian
  concept: FixedSumPolicy
  needs: {fixed_point: [windows]}
  families: [g1_fixed, g2_fixed, ec_fixed]

batch_inverse:
  summary: >-
    Invert once per item, once per thread, once per block by gather-apply-scatter, or on the host.
  values: ["off", thread, block, host]
  default: "off"
  concept: BatchInversePolicy
  families: [ec_mul, ec_fixed]
  source: gECC, section 3.2; Guess, section III-G

fusion:
  summary: >-
    Each batched affine addition or doubling is a kernel, or all run in one kernel and share their
    passes.
  values: ["off", "on"]
  default: "on"
  needs: {unknown_point: [batch_affine], fixed_point: [batch_affine]}
  families: [ec_mul, ec_fixed]
  source: gECC, section 3.4

recompute:
  summary: >-
    A batched affine round stores its slopes' denominators and all their products, or recomputes
    every other product of a fused round, or the denominators too.
  values: ["off", products, "on"]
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
  summary: >-
    Keep a batched affine round's products in the part of the L2 cache that is set aside for
    persisting data.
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
  concept: NonceSourcePolicy
  families: [ec_sign]
  source: Guess, section III-H

sbox:
  summary: >-
    SM4's S-box is a byte table in global, constant or shared memory, T-tables with a copy in
    every bank, or a bitsliced circuit that reads no table.
  values: [global, constant, shared, t_tables, circuit]
  default: global
  concept: SboxPolicy
  untuned: [constant]
  families: [sm4]
  source: Li et al., section 3

t_tables:
  summary: >-
    How many T-tables of 32 KB are stored, as far as shared memory holds them. Rotations replace the
    others.
  values: [1, 2, 4]
  default: 4
  needs: {sbox: [t_tables]}
  families: [sm4]

interleave:
  summary: How many SM4 blocks under one key a thread computes at once.
  values: [1, 2, 4, 8]
  default: 1
  families: [sm4]

steps:
  summary: >-
    A scheme runs as one kernel, as a kernel per step, or as a kernel per step with the power of g
    on a second stream.
  values: [fused, split, parallel]
  default: fused
  families: [sign, verify, send, receive, exchange]
  backends: [cuda]
  source: Table 1, optimization III

wipe:
  summary: Overwrite the buffers that held secrets, after each batch and when they are freed.
  values: ["off", "on"]
  default: "off"
  end_to_end: true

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
  summary: >-
    The number of CUDA streams that the chunks use in turn. With 3, one chunk is uploaded and one
    downloaded while a third is computed.
  values: [1, 2, 3, 4, 8, 16]
  default: 3
  untuned: [1]
  needs: {transfer: [streams]}
  end_to_end: true
  backends: [cuda]
  source: Li et al., section 4.2

chunks:
  summary: >-
    A batch is cut into chunks of one item per resident thread, into one chunk per stream, or into
    chunks whose size grows as the square root of its bytes.
  values: [waves, shares, balanced]
  default: waves
  needs: {transfer: [streams]}
  end_to_end: true
  backends: [cuda]

block:
  summary: Threads per block.
  values: [64, 128, 256, 384, 512, 1024]
  default: 128
  untuned: [1024]  # This leaves a thread 64 registers, which is enough only for SM4.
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
  summary: >-
    How many warps must fit a multiprocessor. 8 leaves a thread 255 registers, and 16 leaves it 128.
  values: [8, 12, 16]
  default: 8
  backends: [cuda]

power_warps:
  summary: >-
    Replaces `warps` for the step that raises g to a power, since Fq12 needs more registers than G1.
  values: [8, 12, 16]
  default: 8
  needs: {steps: [split, parallel]}
  families: [sign, send]
  backends: [cuda]

ballast:
  summary: >-
    The number of floating-point instructions in a function that never runs. They make ptxas keep
    moves off the multiplier's pipe.
  values: [0, 1000, 2000, 4000, 8000, 16000]
  default: 0
  backends: [cuda]

grid:
  summary: Launch a thread per item, or only the resident blocks, which loop over the batch.
  values: [batch, resident]
  default: batch
  backends: [cuda]
