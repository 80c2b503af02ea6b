title: "The claims of GAPS, on this machine"
full_run_only: true
# A published speed-up holds if nine tenths of its gain are found: 1 + 0.9 (published - 1).
cpu_batch: 32
repetitions: 10
budget: 20
claims:
  - {text: wNAF is slower than double-and-add, source: Table 5, published: "0.61, 0.60",
     operations: [g1.mul, g2.mul], batch: 32,
     of: paper+scalar_mul=wnaf, over: paper+scalar_mul=binary, at_most: 1}
  - {text: The optimized Miller loop is about 9% faster, source: Table 5, published: 1.09,
     operations: miller, batch: 32, over: paper+miller=dense+miller_loop=binary, at_least: 1.081}
  - {text: The optimized final exponentiation is about 16% faster,
     source: Table 5, published: 1.16,
     operations: final_exp, batch: 32, over: paper+final_exp=basic, at_least: 1.144}
  - {text: GLV is about twice as fast as double-and-add in G1, source: Table 5, published: 1.95,
     operations: g1.mul, batch: 32, over: paper+scalar_mul=binary, at_least: 1.855}
  - {text: GLS is about 3.4 times as fast in G2, source: Table 5, published: 3.42,
     operations: g2.mul, batch: 32, over: paper+scalar_mul=binary, at_least: 3.178}
  - {text: Fast squaring makes GT about 21% faster, source: Table 5, published: 1.21,
     operations: gt.exp, batch: 32,
     of: paper+scalar_mul=binary, over: paper+scalar_mul=binary+gt_square=plain, at_least: 1.189}
  - {text: "With GLS, GT is about 3.8 times as fast", source: Table 5, published: 3.83,
     operations: gt.exp, batch: 32, over: paper+scalar_mul=binary+gt_square=plain, at_least: 3.547}

  - text: PTX makes every low-level operation about twice as fast
    source: Table 6
    published: 1.9 to 2.6
    operations: &low_level
      [fq.add, fq.mul, fq.sqr, fq2.mul, fq2.sqr, fq6.mul, fq6.sqr, fq12.mul, fq12.sqr, g1.add,
       g1.dbl, g2.add, g2.dbl]
    batch: 32
    of: &ptx original+arith=ptx
    over: original
    at_least: 1.81
  - text: Unrolling gives more than PTX or inlining
    source: Table 6
    published: 2.1 to 4.7
    operations: *low_level
    batch: 32
    of: &unrolled original+arith=ptx+unroll=loops
    over: *ptx
    beats: [{of: *ptx, over: original}, {of: paper, over: *unrolled}]
    at_least: 1
  - {text: Inlining makes each about twice as fast again,
     source: Table 6, published: 1.8 to 2.4,
     operations: *low_level, batch: 32, over: *unrolled, at_least: 1.72}
  - {text: All three together give about 20 times or more, source: Table 6, published: 19.7 to 45.9,
     operations: *low_level, batch: 32, over: original, at_least: 17.83}

  - text: The kernel takes over 70% of the time
    source: Figure 4
    published: 0.71 to 0.99
    operations: &schemes
      [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap,
       sm9.exch_keygen, sm9.exch_message, sm9.exch_key]
    timing: end_to_end
    batch: 2^15
    kernel_share: true
    at_least: 0.7
  - {text: "A small batch takes as long as one item, so throughput grows linearly",
     source: Figures 3 and 5, published: almost 64,
     operations: *schemes, timing: end_to_end, batch: 64, over_batch: 1, at_least: 48}
  - {text: Keys in G1 come about four times as fast as in G2, source: Table 2, published: 3.70,
     operations: sm9.sign_keygen, over_operation: sm9.enc_keygen,
     timing: end_to_end, batch: 2^15, at_least: 3.43}
  - {text: Decapsulation is about 1.7 times as fast as verification,
     source: Table 2, published: 1.68,
     operations: sm9.decap, over_operation: sm9.verify,
     timing: end_to_end, batch: 2^15, at_least: 1.612}
