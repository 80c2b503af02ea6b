title: "gECC Figure 11: what speeds up point multiplication"
published: gecc/fig11
operations: [sm2.mul_fixed, sm2.mul]
variants:
  - jacobian_naf+reduction=additions
  - gecc+fusion=off+recompute=off+layout=rows+l2_window=off
  - gecc+recompute=products+layout=rows+l2_window=off  # The paper's kernel fusion.
  # The paper's memory management is these three steps.
  - gecc+layout=rows+l2_window=off
  - gecc+l2_window=off
  - gecc
batch: 884736..3538944  # 432 × 2^11 to 432 × 2^13
cpu_batch: 64
repetitions: 5
