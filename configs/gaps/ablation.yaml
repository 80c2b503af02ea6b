title: "Ablation of GAPS: one switch at a time"
full_run_only: true
operations:
  [pairing, g1.mul, g1.mul_fixed, g2.mul, g2.mul_fixed, gt.exp, gt.exp_fixed, sm9.sign, sm9.verify]
base: paper
each: [arith, unroll, inline, scalar_mul, miller]
# A speed-up changes only at the sizes that fill the card. Below and above them it is flat.
batch: [1, 2^10, 2^13..2^16, 2^18]
cpu_batch: [1, 16]
repetitions: 5
budget: 2.5  # Half a second a batch, in which the slowest variant fills an H100.
# All of it takes 75 builds.
cpu_operations: [pairing, g1.mul]
quick_operations: [g1.mul]
