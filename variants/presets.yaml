# A preset starts from its `base`, or from the defaults in switches.yaml. Its rules then apply in
# order, each to the families and back ends that it names (default: all).

paper:
  summary: GAPS as its paper describes it.

original:
  summary: The paper's algorithms without its three low-level optimizations.
  base: paper
  rules:
    - {set: {arith: portable, unroll: "off", inline: "off"}}

best:
  summary: Our fastest switches, chosen on an H100.
  base: paper
  rules:
    - {set: {inverse: divsteps, fq2_mul: lazy, point_table: affine, unroll: fq, fixed_window: 16}}
    # A point formula with its products inlined overflows the instruction cache.
    - {families: [g1, g1_fixed], set: {inline: add, warps: 16}}
    - {families: [g2, g2_fixed], set: {inline: add, warps: 12}}
    - {families: [gt], set: {grid: resident, block: 256}}
    - {backends: [cpu], set: {inline: add, fixed_window: 12}}
