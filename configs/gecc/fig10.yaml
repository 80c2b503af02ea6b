title: "gECC Figure 10: what speeds up verification"
published: gecc/fig10
operations: ecdsa_sm2.verify
base: jacobian_naf
ladder:
  - reduction=additions  # gECC's arithmetic on one thread, in place of CGBN's on four.
  - fixed_point=batch_affine+batch_inverse=block+inverse=divsteps+l2_window=on
  - unknown_point=batch_affine  # This is `gecc`.
batch: [884736, 3538944]  # 432 × 2^11 and 432 × 2^13
cpu_batch: 64
repetitions: 5
budget: 20
