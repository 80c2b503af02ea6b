title: "Xie et al., Table 2: each optimization alone"
view: latency
published: xie/table2
groups:
  - {operations: [g1.mul_fixed, g2.mul_fixed], variants: [xie+table_build=direct, xie], timing: table}
  - {operations: g1.mul, variants: xie}
  - {operations: g1.mul_fixed, variants: xie, against: {operation: g1.mul, variant: xie}}
  - {operations: g2.mul, variants: xie}
  - {operations: g2.mul_fixed, variants: xie, against: {operation: g2.mul, variant: xie}}
  - {operations: miller_fixed, variants: xie, timing: table}
  - {operations: miller, variants: xie}
  - {operations: miller_fixed, variants: xie, against: {operation: miller, variant: xie}}
  - {operations: hard_part, variants: [xie+final_exp=scott, xie]}
  - operations: gt.exp
    variants: [xie+gt_exp=scalar_mul, xie, xie+gt_exp=scalar_mul+gt_square=plain]
  - {operations: gt.exp_fixed, variants: xie, timing: table}
  - {operations: gt.exp_fixed, variants: xie, against: {operation: gt.exp, variant: xie}}
batch: 2^15  # About as many threads as an H100 holds at once.
with_cpu: true
cpu_batch: auto
repetitions: 10
