title: "The claims of GAPS, on this machine"
full_run_only: true
cpu_batch: 32
repetitions: 10
budget: 20
claims:
  - {text: The identity cache saves time, source: Table 1,
     operations: [sm9.verify, sm9.encap, sm9.exch_message], workload: warm_cache, batch: 2^15,
     over: paper+id_cache=off, at_least: 1.05, reading: Every identity is in the cache.}
  - text: Precomputed tables save time
    source: Table 1
    operations: [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.exch_keygen,
                 sm9.exch_message, sm9.exch_key]
    batch: 2^15
    over: paper+precompute=off
    at_least: 1.05
  - {text: Steps that run in parallel lower the latency, source: Table 1,
     operations: [sm9.verify, sm9.encap], batch: 32, over: paper+steps=split, at_least: 1.05}

  - {text: A window of 2 is the fastest in G1, source: Section 4.3,
     operations: g1.mul, batch: 2^16, over: [paper+glv_window=1, paper+glv_window=3], at_least: 1}
  - text: A window of 3 is the fastest in G2
    source: Section 4.3
    operations: g2.mul
    batch: 32
    of: paper+gls_window=3
    over: [paper, paper+gls_window=2]
    at_least: 1
    not_testable: >-
      Read literally, as here, it takes 2^11 points a thread. The paper's times rule that out, so it
      must mean something else, perhaps the 2^3 points of our window of 1.
  - text: For a fixed base, windows of 8 bits are faster than those of 16
    source: Section 4.3
    operations: [g1.mul_fixed, g2.mul_fixed, gt.exp_fixed]
    batch: 2^16
    over: paper+fixed_window=16
    at_least: 1
    not_testable: >-
      This is the paper's choice for a card with 5 MB of L2 cache, and it gives no measurement.
      A card with a larger cache does not test it.

  - {text: A point is multiplied about four times as fast in G1 as in G2, source: Table 4,
     operations: g1.mul, over_operation: g2.mul, batch: 2^16, about: 4.08,
     reading: "With its products inlined, our addition in G1 is too large for the instruction cache,
       which probably slows G1."}
  - text: Keys in G1 come about four times as fast as in G2
    source: Table 2
    operations: sm9.sign_keygen
    over_operation: sm9.enc_keygen
    batch: 2^16
    about: 3.70
    reading: >-
      This is kernel time, since on a faster card the copies hide the difference. Our keys include
      an inversion by Fermat for the affine output, which costs the same in both groups.
  - {text: Decapsulation is much faster than verification, source: Table 2,
     operations: sm9.decap, over_operation: sm9.verify, batch: 2^16, about: 1.68,
     reading: "The published ratio is the quotient of its rates, and ours is of kernel times."}

  - text: "A small batch takes as long as one item, so throughput grows linearly"
    source: Figures 3 and 5
    operations: [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap,
                 sm9.exch_keygen, sm9.exch_message, sm9.exch_key]
    timing: end_to_end
    batch: 64
    over_batch: 1
    published: almost 64
    about: 64
  - &share
    text: The kernel takes over 70% of the time, where the peak is at 2^14 items
    source: Figure 4
    published: 0.71 to 0.99
    operations: [sm9.sign_keygen, sm9.enc_keygen, sm9.decap, sm9.exch_keygen]
    timing: end_to_end
    batch: 2^14
    kernel_share: true
    at_least: 0.7
    at_most: 1
    reading: A faster card shortens the kernel, and not the allocation or the copies.
  - <<: *share
    text: The kernel takes over 70% of the time, where the peak is at 2^15 items
    operations: [sm9.sign, sm9.verify, sm9.encap, sm9.exch_message, sm9.exch_key]
    batch: 2^15

  - text: The optimized Miller loop is about 9% faster
    source: Table 5
    operations: miller
    batch: 32
    over: paper+miller=dense+miller_loop=binary
    about: 1.09
    reading: The paper does not define its basic loop. Ours has binary digits and dense products.
  - text: The optimized final exponentiation is about 16% faster
    source: Table 5
    operations: final_exp
    batch: 32
    over: paper+final_exp=basic
    about: 1.16
    reading: The paper does not name its basic method. Ours is that of Devegili, Scott and Dahab.
  - {text: wNAF is slower than double-and-add, source: Table 5, about: [0.60, 0.61],
     operations: [g1.mul, g2.mul], batch: 32,
     of: paper+scalar_mul=wnaf, over: paper+scalar_mul=binary,
     reading: The paper gives no width. Ours is 5.}
  - {text: GLV is about twice as fast as double-and-add in G1, source: Table 5,
     operations: g1.mul, batch: 32, over: paper+scalar_mul=binary, about: 1.95}
  - {text: GLS is about 3.4 times as fast in G2, source: Table 5,
     operations: g2.mul, batch: 32, over: paper+scalar_mul=binary, about: 3.42,
     reading: &window We read its window of 3 as a table of 2^3 entries.}
  - {text: Fast squaring makes GT about 21% faster, source: Table 5, operations: gt.exp, batch: 32,
     of: paper+scalar_mul=binary, over: paper+scalar_mul=binary+gt_square=plain, about: 1.21}
  - {text: "With GLS, GT is about 3.8 times as fast", source: Table 5, operations: gt.exp, batch: 32,
     over: paper+scalar_mul=binary+gt_square=plain, about: 3.83, reading: *window}

  - <<: &step
      source: Table 6
      operations: [fq.add, fq.mul, fq.sqr, fq2.mul, fq2.sqr, fq6.mul, fq6.sqr, fq12.mul, fq12.sqr,
                   g1.add, g1.dbl, g2.add, g2.dbl]
      batch: 32
      over: original
      about: [1.9, 2.6]
    text: PTX makes the low-level operations about twice as fast
    of: &ptx original+arith=ptx
    not_testable: >-
      The paper does not describe its code without PTX. Ours multiplies in 64 bits, and takes
      several times fewer cycles than the paper's, so it is not the code that this step improved.
  - {<<: *step, text: Unrolling makes them 5 to 10 times as fast again,
     of: &unrolled original+arith=ptx+unroll=loops, over: *ptx, about: [4.7, 9.9],
     reading: &rolled "Our rolled PTX is slower than our plain C++, which enlarges this step."}
  - {<<: *step, text: Inlining makes them about twice as fast again,
     of: paper, over: *unrolled, about: [1.8, 2.4],
     reading: Our inlined addition in G1 is too large for the instruction cache.}
  - {<<: *step, text: Unrolling gives more than PTX or inlining, published: 2.1 to 4.7,
     of: *unrolled, over: *ptx, about: [], at_least: 1.05,
     beats: [{of: *ptx, over: original}, {of: paper, over: *unrolled}], reading: *rolled}
  - {<<: *step, text: All three together give 20 to 46 times, of: paper, about: [19.7, 45.9],
     reading: "Our original code is several times faster than the paper's, so there is less to gain."}
  - {<<: *step, text: "PTX gives about twice the speed, if it is taken as the last step",
     of: paper, over: paper+arith=portable,
     reading: The paper takes PTX first. This order shows what it is worth in the finished code.}
