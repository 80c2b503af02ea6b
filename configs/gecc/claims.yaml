title: "The claims of gECC, on this machine"
full_run_only: true
cpu_batch: 64
repetitions: 7
budget: 40
claims:
  - &rapidec
    text: Signing is 4.2 times as fast as in RapidEC
    source: Table 4
    operations: ecdsa_sm2.sign
    batch: 3538944  # 432 × 2^13, one of the sizes of its Table 5.
    of: gecc
    over: jacobian_naf
    about: 4.18
    reading: >-
      Our code for RapidEC's method, with four threads for a number, stands in for it. Per
      multiprocessor and clock it is faster than RapidEC, which lowers this ratio.
  - {<<: *rapidec, text: Verification is 5.6 times as fast as in RapidEC,
     operations: ecdsa_sm2.verify, about: [5.56, 5.65]}
  - {text: Batch inversion makes signing 21% faster, source: Figure 9,
     operations: ecdsa_sm2.sign, batch: 3538944, about: 1.21,
     of: jacobian_naf+reduction=additions+batch_inverse=block+inverse=divsteps,
     over: &om jacobian_naf+reduction=additions}
  - &affine
    text: Affine batches make a fixed point 36% faster than Jacobian NAF
    source: Figure 11
    operations: sm2.mul_fixed
    batch: 3538944
    of: gecc
    over: *om
    about: 1.36
    not_testable: >-
      The divisor is the authors' rewrite of RapidEC. Per multiprocessor and clock, our stand-in for
      it is much faster than theirs, while our affine batches are about as fast as theirs.
  - {<<: *affine, text: Affine batches make an unknown point 90% faster than Jacobian NAF,
     operations: sm2.mul, about: 1.90}
  - {text: Kernel fusion gains about 20%, source: Figure 11, batch: 3538944,
     operations: [sm2.mul_fixed, sm2.mul], about: 1.2,
     of: &fused gecc+recompute=products+layout=rows+l2_window=off,
     over: gecc+fusion=off+recompute=off+layout=rows+l2_window=off}
  - text: Memory management gains 9% to 23% more
    source: Figure 11
    operations: [sm2.mul_fixed, sm2.mul]
    batch: 3538944
    of: gecc
    over: *fused
    about: [1.09, 1.23]
    not_testable: >-
      The paper relies on the L2 cache keeping the newest products. Our window makes a random share
      of them persist, so this step is not the paper's.

  - &product
    text: One thread for a number is faster than two or four
    source: Figure 12
    operations: sm2.fq_mul
    batch: 2^20
    of: &one_lane gecc+number=lanes1
    over: [gecc+number=lanes2, gecc+number=lanes4]
    at_least: 1.05
    reading: Our code for the methods of CGBN and DPF stands in for those libraries.
  - <<: *product
    text: Integers are faster than doubles
    over: gecc+number=doubles
    not_testable: >-
      The paper argues from an A100's rate of doubles, which other cards do not have. On Hopper the
      two stand-ins differ by less than two builds of one of them do.
  - <<: *product
    text: Its general multiplication is 17% faster than CGBN's
    of: &sos gecc+reduction=generic
    over: *one_lane
    at_least: null
    about: 1.17
    not_testable: >-
      The gain comes largely from CGBN's surplus IMADs. It has 185 and our stand-in about 150, so
      most of that surplus is missing here.
  - {text: Reduction by additions gains 39% more, source: Figure 12,
     operations: sm2.fq_mul, batch: 2^20, of: gecc, over: *sos, about: 1.39}
