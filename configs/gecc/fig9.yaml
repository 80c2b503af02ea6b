title: "gECC Figure 9: what speeds up signing"
published: gecc/fig9
operations: ecdsa_sm2.sign
base: jacobian_naf
ladder:
  - reduction=additions  # gECC's arithmetic on one thread, in place of CGBN's on four.
  - batch_inverse=block+inverse=divsteps  # Its section 3.2 has both.
  - fixed_point=batch_affine+l2_window=on  # This is `gecc`.
batch: [884736, 3538944]  # 432 × 2^11 and 432 × 2^13
cpu_batch: 64
repetitions: 5
budget: 20
