title: "What bounds the SM9 kernels"
full_run_only: true
view: profile
operations:
  [fq.mul, pairing, g1.mul, g1.mul_fixed, g2.mul, g2.mul_fixed, gt.exp, gt.exp_fixed, sm9.sign,
   sm9.verify]
variants: [paper, best]
batch: 2^18
repetitions: 10
budget: 10
quick_operations: [fq.mul, pairing, g1.mul]
