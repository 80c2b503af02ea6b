# A preset starts from its `base`, or from the defaults in switches.yaml. Its rules then apply in
# order, each to the families and back ends that it names (default: all).

paper:
  summary: GAPS as its paper describes it.
  rules:
    - {families: [verify, send], set: {steps: parallel}}

original:
  summary: The paper's algorithms without its three low-level optimizations.
  base: paper
  rules:
    - {set: {arith: portable, unroll: "off", inline: "off"}}

best:
  summary: Our fastest switches, chosen on Hopper cards.
  base: paper
  rules:
    - {set: {inverse: divsteps, fq2_mul: lazy, point_table: affine, unroll: fq, fixed_window: 16}}
    - {set: {final_exp: xie, recipient: tables, sign_table: "on", miller_lines: "on"}}
    - {set: {steps: split, buffers: pooled, transfer: streams}}
    # A point formula with its products inlined overflows the instruction cache.
    - {families: [g1, g1_fixed, g1_keys], set: {inline: add, warps: 16}}
    - {families: [g2, g2_fixed, g2_keys, sign, send], set: {inline: add, warps: 12}}
    - {set: {fq6_mul: lazy, sparse_mul: sums, t_power: compressed, team: small, lockstep: "on"}}
    - {families: [gt, pairing, pairing_fixed, verify, receive, exchange], set: {inline: add}}
    # On a CPU, the wide values of lazy reduction do not fit the registers.
    - {backends: [cpu], set: {inline: fq, fq2_mul: karatsuba, doubling: halved, fixed_window: 12}}
    - {backends: [cpu], set: {fq6_mul: karatsuba, sparse_mul: karatsuba, team: never}}

xie:
  summary: The algorithms of Xie et al., on the field arithmetic of `best`.
  rules:
    - {set: {inverse: divsteps, fq2_mul: lazy, unroll: fq, inline: add}}
    - {backends: [cpu], set: {inline: fq, fq2_mul: karatsuba}}
    - {set: {scalar_mul: binary, gt_exp: naf, final_exp: xie, id_cache: "off"}}
    - {set: {gt_table: comb, table_build: xie, sign_table: "on", miller_lines: "on"}}

xie_plain:
  summary: Their control group, which has no tables and no stored lines.
  base: xie
  rules:
    - {set: {precompute: "off", sign_table: "off", miller_lines: "off"}}
