title: "GAPS: the widths of the windows"
view: latency
groups:
  - {operations: g1.mul, variants: [paper, paper+glv_window=1, paper+glv_window=3]}
  - {operations: g2.mul, variants: [paper, paper+gls_window=2, paper+gls_window=3]}
  - {operations: [g1.mul_fixed, g2.mul_fixed, gt.exp_fixed], variants: [paper, paper+fixed_window=16]}
batch: [32, 2^16]  # One warp, and the largest size of the paper's Table 4.
cpu_batch: 16
repetitions: 10
full_run_only: true
