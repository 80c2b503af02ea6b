# Numbers as printed in: Qian Xiong et al., "gECC: A GPU-based high-throughput framework for Elliptic
# Curve Cryptography". The clock is the A100's boost clock, which the paper does not give.
machine: {gpu: NVIDIA A100, multiprocessors: 108, clock_mhz: 1410}

tables:
  table2:
    source: Xiong et al., gECC, Table 2 and section 4.1.1
    method:
      - Our IADD3 has three operands and no carry. With two, the compiler turns some into IMAD.
        It also adds up to 4% of moves to the streams with independent IMAD.
    rows:
      - {operation: issue.dfma_dependent, label: "DFMA, dependent", cycles: 8}
      - {operation: issue.dfma, label: "DFMA, independent", cycles: 4}
      - {operation: issue.dadd_dependent, label: "DADD, dependent", cycles: 8}
      - {operation: issue.dadd, label: "DADD, independent", cycles: 4}
      - {operation: issue.imad_dependent, label: "IMAD.WIDE.X, dependent", cycles: 8}
      - {operation: issue.imad, label: "IMAD.WIDE.X, independent", cycles: 4}
      - {operation: issue.iadd3_dependent, label: "IADD3.X, dependent", cycles: 4}
      - {operation: issue.iadd3, label: "IADD3.X, independent", cycles: 2}
      - {operation: issue.dfma_imad, label: DFMA and IMAD, cycles: 4}
      - {operation: issue.dfma_dadd, label: DFMA and DADD, cycles: 4}
      - {operation: issue.dadd_imad, label: DADD and IMAD, cycles: 4}
      - {operation: issue.imad_iadd3, label: IMAD and IADD3, cycles: 2}
      - {operation: issue.dfma_iadd3, label: DFMA and IADD3, cycles: 2}
      - {operation: issue.dadd_iadd3, label: DADD and IADD3, cycles: 2}

  table3:
    source: Xiong et al., gECC, Table 3
    notes:
      - Our rows are our own code for each method, not CGBN's or DPF's. They add up all lanes that
        share a number, and IMAD includes the moves and additions that are written as one.
    rows:
      - {operation: sm2.fq_mul, variant: gecc+number=doubles, label: DPF-1,
         opcodes: {total: 325, DFMA: 100, DADD: 50, IMAD: 29, IADD3: 114, SHFL: 0}}
      - {operation: sm2.fq_mul, variant: gecc+number=lanes1, label: CGBN-1,
         opcodes: {total: 227, DFMA: 0, DADD: 0, IMAD: 185, IADD3: 32, SHFL: 0}}
      - {operation: sm2.fq_mul, variant: gecc+number=lanes2, label: CGBN-2,
         opcodes: {total: 382, DFMA: 0, DADD: 0, IMAD: 148, IADD3: 94, SHFL: 50}}
      - {operation: sm2.fq_mul, variant: gecc+number=lanes4, label: CGBN-4,
         opcodes: {total: 584, DFMA: 0, DADD: 0, IMAD: 188, IADD3: 144, SHFL: 100}}
      - {operation: sm2.fq_mul, variant: gecc+reduction=generic, label: SOS}
      - {operation: sm2.fq_mul, variant: gecc, label: gECC}
      - {operation: sm2.fq_mul, variant: best, label: ""}

  table4:
    source: Xiong et al., gECC, Table 4
    notes:
      - &stand_in >-
        What is measured for RapidEC is our own code for its method (the variant "jacobian_naf").
      - The paper measures ECDSA on SM2's curve, and gives no batch size. Our signing
        includes drawing the nonce.
    rows:
      - {operation: ecdsa_sm2.sign, variant: jacobian_naf, backend: cuda, label: RapidEC,
         ops_per_second: 3386544}
      - {operation: ecdsa_sm2.sign, backend: cuda, label: gECC, ops_per_second: 14141978}
      - {operation: ecdsa_sm2.verify, variant: jacobian_naf, backend: cuda, label: RapidEC,
         ops_per_second: 773481}
      - {operation: ecdsa_sm2.verify, backend: cuda, label: gECC, ops_per_second: 4372853}

  table5:
    source: Xiong et al., gECC, Table 5
    notes:
      - *stand_in
      - The paper's sizes are 432 × 2^11 to 432 × 2^16. The last is beyond our limit of 2^24 items.
    rows:
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 884736, only_at_batch: true, ops_per_second: 3928144}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 884736, only_at_batch: true, ops_per_second: 11723016, speedup: 2.98}
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 1769472, only_at_batch: true, ops_per_second: 3935789}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 1769472, only_at_batch: true, ops_per_second: 13005468, speedup: 3.30}
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 3538944, only_at_batch: true, ops_per_second: 3939345}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 3538944, only_at_batch: true, ops_per_second: 13755865, speedup: 3.49}
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 7077888, only_at_batch: true, ops_per_second: 3810161}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 7077888, only_at_batch: true, ops_per_second: 14389168, speedup: 3.78}
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 14155776, only_at_batch: true, ops_per_second: 3863144}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 14155776, only_at_batch: true, ops_per_second: 14385871, speedup: 3.72}
      - {operation: sm2.mul_fixed, variant: jacobian_naf, label: RapidEC FPMUL, backend: cuda,
         batch: 28311552, only_at_batch: true, ops_per_second: 3906517}
      - {operation: sm2.mul_fixed, variant: gecc, label: gECC FPMUL, backend: cuda,
         batch: 28311552, only_at_batch: true, ops_per_second: 14299320, speedup: 3.66}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 884736, only_at_batch: true, ops_per_second: 1476365}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 884736, only_at_batch: true, ops_per_second: 6270010, speedup: 4.25}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 1769472, only_at_batch: true, ops_per_second: 1405325}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 1769472, only_at_batch: true, ops_per_second: 6561449, speedup: 4.67}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 3538944, only_at_batch: true, ops_per_second: 1427610}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 3538944, only_at_batch: true, ops_per_second: 6689186, speedup: 4.69}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 7077888, only_at_batch: true, ops_per_second: 1464398}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 7077888, only_at_batch: true, ops_per_second: 6766892, speedup: 4.62}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 14155776, only_at_batch: true, ops_per_second: 1471910}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 14155776, only_at_batch: true, ops_per_second: 6837619, speedup: 4.65}
      - {operation: sm2.mul, variant: jacobian_naf, label: RapidEC UPMUL, backend: cuda,
         batch: 28311552, only_at_batch: true, ops_per_second: 1477929}
      - {operation: sm2.mul, variant: gecc, label: gECC UPMUL, backend: cuda,
         batch: 28311552, only_at_batch: true, ops_per_second: 6732287, speedup: 4.56}

  fig9:
    source: Xiong et al., gECC, the text on Figure 9
    notes: [*stand_in]
    rows:
      - {operation: ecdsa_sm2.sign, label: RapidEC+OM, speedup: 2.3,
         variant: jacobian_naf+reduction=additions}
      - {operation: ecdsa_sm2.sign, label: RapidEC+OM+BI, speedup: 1.21,
         variant: jacobian_naf+reduction=additions+batch_inverse=block+inverse=divsteps}
      - operation: ecdsa_sm2.sign
        label: gECC
        speedup: 1.5
        overall: 4.18
        variant: "jacobian_naf+reduction=additions+batch_inverse=block+inverse=divsteps\
          +fixed_point=batch_affine+l2_window=on"

  fig10:
    source: Xiong et al., gECC, the text on Figure 10
    notes: [*stand_in]
    rows:
      - {operation: ecdsa_sm2.verify, label: RapidEC+OM, speedup: 3.2,
         variant: jacobian_naf+reduction=additions}
      - operation: ecdsa_sm2.verify
        label: RapidEC+OM+BF
        speedup: 1.17
        variant: "jacobian_naf+reduction=additions+fixed_point=batch_affine+batch_inverse=block\
          +inverse=divsteps+l2_window=on"
      - operation: ecdsa_sm2.verify
        label: gECC
        speedup: 1.54
        overall: 5.65
        note: The abstract gives 5.56× overall, and Table 4 this figure.
        variant: "jacobian_naf+reduction=additions+fixed_point=batch_affine+batch_inverse=block\
          +inverse=divsteps+l2_window=on+unknown_point=batch_affine"

  fig11:
    source: Xiong et al., gECC, the text on Figure 11
    notes:
      - The published speed-ups are those at large batches. For the unknown point the text gives 45%,
        then 20% and 9% more, which are multiplied here. Its memory management is the recomputed
        denominators, the layout by columns and the L2 window, which the rows without a label tell apart.
    rows:
      - {operation: sm2.mul_fixed, label: RapidEC+OM, backend: cuda, ops_per_second: 10592834,
         variant: jacobian_naf+reduction=additions}
      - {operation: sm2.mul_fixed, label: gECC-MO-KF, backend: cuda, speedup: 0.92,
         variant: gecc+fusion=off+recompute=off+layout=rows+l2_window=off}
      - {operation: sm2.mul_fixed, label: gECC-MO, backend: cuda, speedup: 1.10,
         variant: gecc+recompute=products+layout=rows+l2_window=off}
      - {operation: sm2.mul_fixed, label: gECC, backend: cuda, speedup: 1.36,
         variant: gecc}
      - {operation: sm2.mul, label: RapidEC+OM, backend: cuda,
         variant: jacobian_naf+reduction=additions}
      - {operation: sm2.mul, label: gECC-MO-KF, backend: cuda, speedup: 1.45,
         variant: gecc+fusion=off+recompute=off+layout=rows+l2_window=off}
      - {operation: sm2.mul, label: gECC-MO, backend: cuda, speedup: 1.74,
         variant: gecc+recompute=products+layout=rows+l2_window=off}
      - {operation: sm2.mul, label: gECC, backend: cuda, speedup: 1.90,
         variant: gecc}

  fig12:
    source: Xiong et al., gECC, the text on Figure 12
    notes:
      - The first four rows are our own code for the methods of CGBN-4, CGBN-2, DPF-1 and CGBN-1, which
        the paper ranks in this order. Then come its SOS and gECC. The last row is not in the paper.
    rows:
      - {operation: sm2.fq_mul, variant: gecc+number=lanes4+reduction=generic, label: CGBN-4}
      - {operation: sm2.fq_mul, variant: gecc+number=lanes2+reduction=generic, label: CGBN-2}
      - {operation: sm2.fq_mul, variant: gecc+number=doubles+reduction=generic, label: DPF-1}
      - {operation: sm2.fq_mul, variant: gecc+number=lanes1+reduction=generic, label: CGBN-1}
      - {operation: sm2.fq_mul, variant: gecc+number=limbs+reduction=generic, label: SOS, speedup: 1.17}
      - {operation: sm2.fq_mul, variant: gecc+number=limbs+reduction=additions, label: gECC,
         speedup: 1.39, overall: 2.58}

# The rows and columns in which the study of each table is printed. analysis/tables/paper_layout.py
# defines the keys.
layouts:
  table2:
    - row_headings: [Arithmetic operation, SASS]
      rows:
        - {title: [floating-point mul-add, DFMA], where: {operation: [issue.dfma_dependent, issue.dfma]}}
        - {title: [floating-point add, DADD], where: {operation: [issue.dadd_dependent, issue.dadd]}}
        - {title: [integer mul-add, IMAD.WIDE.X], where: {operation: [issue.imad_dependent, issue.imad]}}
        - {title: [integer add, IADD3.X], where: {operation: [issue.iadd3_dependent, issue.iadd3]}}
      note: >-
        An issue rate of 1/8 is one instruction in 8 clock cycles of a warp scheduler. On a full card,
        other warps run while one waits.
      groups:
        - &published_rates
          title: Published
          published: true
          show: ["1/{cycles:g}"]
          columns: &by_dependence
            - heading: Dependent
              where:
                operation:
                  [issue.dfma_dependent, issue.dadd_dependent, issue.imad_dependent, issue.iadd3_dependent]
            - {heading: Independent, where: {operation: [issue.dfma, issue.dadd, issue.imad, issue.iadd3]}}
        - &warp_rates {title: "Measured, one warp", show: ["1/{cycles:.2f}"], columns: *by_dependence}
        - &card_rates {title: "Measured, full card", show: ["1/{busy_cycles:.2f}"], columns: *by_dependence}
    - title: Two kinds of instruction in turn, from the paper's text
      row_headings: [SASS]
      rows:
        - {title: DFMA and IMAD, where: {operation: issue.dfma_imad}}
        - {title: DFMA and DADD, where: {operation: issue.dfma_dadd}}
        - {title: DADD and IMAD, where: {operation: issue.dadd_imad}}
        - {title: IMAD and IADD3, where: {operation: issue.imad_iadd3}}
        - {title: DFMA and IADD3, where: {operation: issue.dfma_iadd3}}
        - {title: DADD and IADD3, where: {operation: issue.dadd_iadd3}}
      groups:
        - {<<: *published_rates, columns: &independent [{heading: Independent}]}
        - {<<: *warp_rates, columns: *independent}
        - {<<: *card_rates, columns: *independent}

  table3:
    - row_headings: [Solution]
      rows:
        - {title: DPF-1, where: {label: DPF-1}}
        - {title: CGBN-1, where: {label: CGBN-1}}
        - {title: CGBN-2, where: {label: CGBN-2}}
        - {title: CGBN-4, where: {label: CGBN-4}}
      note: The counts are static, for one multiplication. The CSV also has those of the whole kernels.
      groups: &opcode_groups
        - title: Published
          published: true
          columns: &opcodes
            - {heading: Total, show: ["{op_total:.0f}"]}
            - {heading: DFMA, show: ["{op_DFMA:.0f}"]}
            - {heading: DADD, show: ["{op_DADD:.0f}"]}
            - {heading: IMAD, show: ["{op_IMAD:.0f}"]}
            - {heading: IADD3, show: ["{op_IADD3:.0f}"]}
            - {heading: SHFL, show: ["{op_SHFL:.0f}"]}
        - {title: "Counted, {}", each: architecture, where: {origin: ours}, columns: *opcodes}
    - title: Not in the paper's table
      row_headings: [Solution]
      rows:
        - {title: SOS, where: {label: SOS}}
        - {title: gECC, where: {label: gECC}}
        - {title: Our fastest, where: {variant: best}}
      groups: *opcode_groups

  table4:
    - row_headings: [Solution]
      rows:
        - {title: RapidEC, where: {variant: jacobian_naf}}
        - &gecc {title: gECC, where: {variant: gecc}}
      note: The throughputs are in operations per second.
      groups:
        - title: Signature generation
          where: {operation: ecdsa_sm2.sign}
          columns: &beside_published
            - {heading: Published, published: true, show: &rate ["{ops_per_second:,.0f}"]}
            - {heading: Measured, show: *rate}
            - {heading: Ratio, show: ["{ratio:sig}×"],
               note: "Ratio: our throughput over the paper's, which is from another machine."}
            - heading: Per SM and clock
              show: ["{ratio_per_sm_and_clock:sig}×"]
              note: "Per SM and clock: the ratio after dividing by each card's multiprocessors and clock."
        - {title: Signature verification, where: {operation: ecdsa_sm2.verify}, columns: *beside_published}
    - title: Not in the paper
      row_headings: [Solution]
      rows:
        - *gecc
        - {title: Our fastest, where: {variant: best}, note: &fastest Our fastest is the variant "best".}
        - {title: "{}, on one core", each: "on", where: {backend: library}}
      show: *rate
      groups:
        - title: ECDSA
          columns:
            - {heading: Generation, where: {operation: ecdsa_sm2.sign}}
            - {heading: Verification, where: {operation: ecdsa_sm2.verify}}
        - title: SM2 signature
          columns:
            - {heading: Generation, where: {operation: sm2.sign}}
            - {heading: Verification, where: {operation: sm2.verify}}

  table5:
    - row_headings: [Batch size per SP, Source]
      rows:
        - {title: [2^11, published], where: {batch: 884736}, published: true}
        - {title: ["", measured], where: {batch: 884736}}
        - {title: [2^12, published], where: {batch: 1769472}, published: true}
        - {title: ["", measured], where: {batch: 1769472}}
        - {title: [2^13, published], where: {batch: 3538944}, published: true}
        - {title: ["", measured], where: {batch: 3538944}}
        - {title: [2^14, published], where: {batch: 7077888}, published: true}
        - {title: ["", measured], where: {batch: 7077888}}
        - {title: [2^15, published], where: {batch: 14155776}, published: true}
        - {title: ["", measured], where: {batch: 14155776}}
        - {title: [2^16, published], where: {batch: 28311552}, published: true}
        - {title: [One CPU core, measured], where: {backend: cpu}}
      show: ["{ops_per_second:,.0f}", "({speedup:.2f}×)"]
      note: In parentheses is the speed-up over RapidEC in the same row.
      groups:
        - title: FPMUL (op/s)
          where: {operation: sm2.mul_fixed}
          columns: &solutions
            - {heading: RapidEC, where: {variant: jacobian_naf}}
            - {heading: gECC, where: {variant: gecc}}
            - {heading: Our fastest, where: {variant: best}, note: *fastest}
        - {title: UPMUL (op/s), where: {operation: sm2.mul}, columns: *solutions}
