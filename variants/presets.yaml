# Declares the presets, which are named choices of all switches. A preset starts from its `base`, or
# from the defaults in switches.yaml. Its rules then apply in order, each to the families and back
# ends that it names (default: all). A rule with `curves: [bn254]` or `limbs: [12]` applies only on
# those pairing curves. SM9's curve and its schemes count as `sm9`, which has 8 limbs. A user's curve
# is named by the path of its file. A rule with `architectures: [sm_86]` applies only to code for those
# cards, and one with `below_gb: 7` only on a card with less memory.

paper:
  summary: GAPS as its paper describes it.
  rules:
    - {set: {multiplier: rows, operands: stack}}
    - {families: [verify, send], set: {steps: parallel}}

original:
  summary: The algorithms of GAPS without its three low-level optimizations.
  base: paper
  rules:
    - {set: {arith: portable, unroll: "off", inline: "off"}}

best:
  summary: Our fastest switches, chosen on Hopper cards.
  base: paper
  rules:
    - {set: {multiplier: even_odd, operands: registers}}
    - {set: {inverse: divsteps, fq2_mul: lazy, fq6_mul: lazy, sparse_mul: sums, unroll: fq}}
    - {set: {montgomery_order: interleaved}}
    - {set: {point_table: common_z, fixed_window: 16, fixed_digits: signed, fixed_sum: xyzz}}
    - {set: {gt_table: torus, stored_lines: normalised}}
    - {set: {final_exp: xie, t_power: compressed, team: small, warp_team: tiny, lockstep: "on"}}
    - {set: {recipient: tables, sign_table: "on", miller_lines: "on"}}
    - {set: {steps: split, buffers: pooled, transfer: streams}}
    - {families: [verify], set: {steps: parallel}}
    # A point formula with its products inlined overflows the instruction cache.
    - {families: [g1, g1_fixed, g1_keys, sign, send],
       set: {inline: add, warps: 16, point_y: lazy, ballast: 2000}}
    - {families: [g2, g2_fixed, g2_keys, membership], set: {inline: add, warps: 12}}
    - {families: [g1, g2, sign, membership, pairing_check], set: {doubling: halved}}
    - {families: [g2], set: {point_y: lazy, ballast: 4000}}
    - {families: [g2], limbs: [8], set: {inline: fq}}
    - {families: [g1, g1_fixed, g2_fixed, ec_mul, ec_verify], set: {block_inverse: "on"}}
    # A larger block keeps more warps in the same part of the code, and more share an inversion.
    - {families: [g2_fixed], set: {block: 384}}
    - {families: [ec_mul, ec_verify], set: {block: 256}}
    - {families: [pairing, pairing_fixed, pairing_check, verify, receive, exchange],
       set: {block: 256, pairing_kernels: 2, fq4_square: inlined}}
    # Wide tables in the other schemes would take a master key past 1 GB.
    - {families: [g1_fixed, g1_keys], set: {g1_table: wide}}
    - {families: [g2_fixed, gt_fixed, sign], set: {extension_table: wide}}
    # With 12 limbs, G2 needs all registers, and the instruction cache has no room for more code.
    - {limbs: [12], set: {pairing_kernels: 1, fq4_square: calls}}
    - {families: [gt, gt_fixed], limbs: [12], set: {block: 256}}
    - {families: [g2, g2_fixed, membership], limbs: [12], set: {warps: 8, ballast: 4000}}
    - {families: [g2_fixed], limbs: [12], set: {block: 128, block_inverse: "off"}}
    - {families: [g1], limbs: [12], set: {point_y: eager, ballast: 4000}}
    - {set: {reduction: factored, batch_inverse: block}}
    - {families: [ec_mul, ec_fixed, ec_sign, ec_verify], set: {warps: 16}}
    - {families: [ec_mul, ec_verify], set: {inline: add, formulas: flat}}
    - {families: [ec_fixed, ec_sign], set: {g1_table: wide}}
    - {families: [sm4], set: {sbox: t_tables, interleave: 4, block: 1024, grid: resident}}
    - {families: [sm4, hash], set: {chunks: balanced, streams: 8}}
    # Other cards. A kernel gets fewer warps where it would spill 200 bytes more than for sm_90. That
    # is so only in G2 on Blackwell: for sm_75 to sm_89, the spills are within 100 bytes of Hopper's.
    - {architectures: &blackwell [sm_100, sm_103, sm_110, sm_120, sm_121],
       families: [g2, g2_fixed, g2_keys, membership], set: {warps: 8}}
    - {architectures: *blackwell, families: [g2_fixed], limbs: [8], set: {block: 256}}
    - {below_gb: 7, set: {g1_table: common, extension_table: common}}
    # On a CPU, the wide values of lazy reduction do not fit the registers.
    - {backends: [cpu], set: {fq2_mul: karatsuba, fq6_mul: karatsuba, sparse_mul: karatsuba}}
    - {backends: [cpu], set: {inline: fq, doubling: halved, team: never}}
    - {backends: [cpu], set: {reduction: generic, batch_inverse: thread}}
    - {backends: [cpu], set: {fixed_window: 12, fixed_digits: positive, gt_table: windows}}
    - {backends: [cpu], set: {point_y: eager, stored_lines: plain, cpu_pack: ifma}}
    # The routines keep wide values in memory, where lazy reduction does pay.
    - {backends: [cpu], curves: [bn254, bls12_381],
       set: {cpu_mul: routines, fq2_mul: lazy, fq6_mul: lazy, sparse_mul: lazy}}

hardened:
  summary: As `best`, but no branch or address depends on a secret, and secrets are wiped.
  base: best
  # `tune` leaves the other switches alone, since most of them could undo this.
  tunable: [block, warps, power_warps, grid, inline, interleave, team, warp_team, lockstep,
            block_inverse, ballast, buffers, transfer, streams, chunks]
  rules:
    - {set: {lookup: scan, addition: complete, sbox: circuit, wipe: "on"}}
    - {backends: [cuda], set: {correction: masked}}
    - {backends: [cpu], set: {cpu_pack: "off"}}
    # A scan reads a window's whole table, so windows must be narrow.
    - {set: {fixed_window: 6, fixed_digits: signed, gt_table: torus}}
    - {set: {g1_table: common, extension_table: common}}
    - {families: [sm4], set: {interleave: 8, block: 256}}

xie:
  summary: The algorithms of Xie et al., on the field arithmetic of `best`.
  rules:
    - {set: {inverse: divsteps, fq2_mul: lazy, unroll: fq, inline: add}}
    - {backends: [cpu], set: {inline: fq, fq2_mul: karatsuba}}
    - {set: {scalar_mul: binary, gt_exp: naf, final_exp: xie, id_cache: "off"}}
    - {set: {gt_table: comb, table_build: xie, sign_table: "on", miller_lines: "on"}}

xie_plain:
  summary: The control group of Xie et al., which has no tables and no stored lines.
  base: xie
  rules:
    - {set: {precompute: "off", sign_table: "off", miller_lines: "off"}}

gecc:
  summary: gECC as its paper describes it, for SM2's curve and P-256.
  rules:
    - {set: {reduction: additions, inverse: divsteps, batch_inverse: block, block: 256}}
    - {set: {unknown_point: batch_affine, fixed_point: batch_affine, l2_window: "on"}}

jacobian_naf:
  summary: RapidEC as gECC describes it, in our own code.
  rules:
    - {set: {unknown_point: naf, fixed_point: naf, block: 256}}
    # Lanes need the generic reduction, so `reduction=additions` also puts an item on one thread.
    - {backends: [cuda], set: {naf_lanes: 4}}

guess:
  summary: Guess as its paper describes it, for P-256 and SM2's curve.
  rules:
    - {set: {reduction: additions, formulas: guess, unknown_point: windows, fixed_window: 16}}
    - {set: {inverse: divsteps, batch_inverse: host, nonce_source: hash_drbg}}
    - {set: {block: 256, warps: 16, buffers: pooled, transfer: streams}}

li:
  summary: SM4 as Li et al. describe it. On a CPU it is plain serial code.
  rules:
    - {set: {sbox: constant, block: 512, buffers: pooled}}
    - {set: {transfer: streams, streams: 8, chunks: shares}}
