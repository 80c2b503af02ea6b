title: "From paper to best, a step at a time"
operations: [pairing, g1.mul, g1.mul_fixed, g2.mul, g2.mul_fixed, gt.exp, gt.exp_fixed]
base: paper
ladder:  # Its top is `best`.
  - multiplier=even_odd
  - operands=registers
  - inverse=divsteps+point_table=affine
  - fq2_mul=lazy
  - unroll=fq+inline=best+warps=best
  - lockstep=on
  - fq6_mul=lazy
  - sparse_mul=sums
  - final_exp=xie+t_power=windows
  - t_power=compressed
  - fixed_window=16
  - fixed_digits=signed+g1_table=best
  - doubling=best+point_y=best
  - ballast=best
  - point_table=common_z
  - fixed_sum=xyzz
  - block=best+block_inverse=best
  - gt_table=torus
  - extension_table=best
  - pairing_kernels=best+fq4_square=best
  - team=small+warp_team=tiny
ceiling: true
batch: 2^19
cpu_batch: 16
repetitions: 5
cpu_operations: [pairing]
quick_operations: [g1.mul]
