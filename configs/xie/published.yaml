# Times as printed in: Xie Zhenjie, Liu Yiming, Cai Ruijie and Luo Youqiang, "Performance Optimization
# Method for Domestic Cryptographic Algorithm SM9", Computer Science, 2025 (in Chinese).
# Each speed-up is the quotient of two of those times.
machine: {cpu: "an Intel Core i3-10110U, in Python"}

tables:
  table2:
    source: Xie et al. (Computer Science, 2025), Table 2
    method:
      - For the hard part, the paper counts 38 products, 195 squarings and 8 Frobenius maps. Its figure
        of the chain was not available, and the chain derived here has 38, 194 and 3.
    rows:
      - {operation: g1.mul_fixed, variant: xie+table_build=direct, timing: table,
         label: G1 table (their ref. 21), milliseconds: 3722.12,
         note: "The paper only calls that method naive. Ours multiplies each entry on its own."}
      - {operation: g1.mul_fixed, variant: xie, timing: table,
         label: G1 table (Algorithm 1), milliseconds: 163.36, speedup: 22.78,
         note: "A row of it is serial, so a GPU gives it 32 threads."}
      - {operation: g2.mul_fixed, variant: xie+table_build=direct, timing: table,
         label: G2 table (their ref. 21), milliseconds: 7286.31}
      - {operation: g2.mul_fixed, variant: xie, timing: table,
         label: G2 table (Algorithm 1), milliseconds: 385.98, speedup: 18.88}
      - {operation: g1.mul, variant: xie, label: G1 multiplication, milliseconds: 4.43}
      - {operation: g1.mul_fixed, variant: xie,
         label: G1 from the table, milliseconds: 0.71, speedup: 6.24}
      - {operation: g2.mul, variant: xie, label: G2 multiplication, milliseconds: 8.75}
      - {operation: g2.mul_fixed, variant: xie,
         label: G2 from the table, milliseconds: 1.63, speedup: 5.37}
      - {operation: miller_fixed, variant: xie, timing: table,
         label: Miller lines (Algorithm 2), milliseconds: 3.77}
      - {operation: miller, variant: xie, label: Miller loop, milliseconds: 14.86}
      - {operation: miller_fixed, variant: xie,
         label: Miller loop from the lines, milliseconds: 11.28, speedup: 1.32}
      - {operation: hard_part, variant: xie+final_exp=scott,
         label: Hard part (their ref. 3), milliseconds: 15.57,
         note: "Scott's chain stands in for that of Hu et al."}
      - {operation: hard_part, variant: xie,
         label: Hard part (section 4.2), milliseconds: 14.40, speedup: 1.08}
      - {operation: gt.exp, variant: xie+gt_exp=scalar_mul,
         label: Power in GT, milliseconds: 28.50}
      - {operation: gt.exp, variant: xie,
         label: Power in GT by NAF, milliseconds: 23.13, speedup: 1.23}
      - {operation: gt.exp, variant: xie+gt_exp=scalar_mul+gt_square=plain,
         label: Power in Fq12, milliseconds: 35.58, speedup: 0.80}
      - {operation: gt.exp_fixed, variant: xie, timing: table,
         label: Comb table (Algorithm 5), milliseconds: 39.32}
      - {operation: gt.exp_fixed, variant: xie,
         label: Power by the comb, milliseconds: 5.37, speedup: 4.31}

  table3:
    source: Xie et al. (Computer Science, 2025), Table 3
    rows:
      - {operation: sm9.sign, variant: xie_plain,
         label: Sign (before), milliseconds: 28.09}
      - {operation: sm9.sign, variant: xie,
         label: Sign (after), milliseconds: 6.21, speedup: 4.52}
      - {operation: sm9.verify, variant: xie_plain,
         label: Verify (before), milliseconds: 60.89}
      - {operation: sm9.verify, variant: xie,
         label: Verify (after), milliseconds: 33.49, speedup: 1.82}
      - {operation: sm9.exch_message + sm9.exch_key, variant: xie_plain,
         label: Key exchange (before), milliseconds: 248.82,
         note: "The paper times both parties. Ours is one of them, who does half of the work."}
      - {operation: sm9.exch_message + sm9.exch_key, variant: xie,
         label: Key exchange (after), milliseconds: 113.38, speedup: 2.19}
      - {operation: sm9.encap, variant: xie_plain,
         label: Encapsulate (before), milliseconds: 32.16}
      - {operation: sm9.encap, variant: xie,
         label: Encapsulate (after), milliseconds: 10.20, speedup: 3.15}
      - {operation: sm9.decap, variant: xie_plain,
         label: Decapsulate (before), milliseconds: 29.89}
      - {operation: sm9.decap, variant: xie,
         label: Decapsulate (after), milliseconds: 21.61, speedup: 1.38}
      - {operation: sm9.encrypt, variant: xie_plain,
         label: Encrypt (before), milliseconds: 35.26}
      - {operation: sm9.encrypt, variant: xie,
         label: Encrypt (after), milliseconds: 11.65, speedup: 3.03}
      - {operation: sm9.decrypt, variant: xie_plain,
         label: Decrypt (before), milliseconds: 32.00}
      - {operation: sm9.decrypt, variant: xie,
         label: Decrypt (after), milliseconds: 24.33, speedup: 1.32}

# The rows and columns in which the study of each table is printed. analysis/tables/paper_layout.py
# defines the keys.
layouts:
  table2:
    - row_headings: [Algorithm]
      rows:
        - {title: G1 table (Algorithm 1), where: {label: G1 table (Algorithm 1)}}
        - {title: G1 table (their ref. 21), where: {label: G1 table (their ref. 21)}}
        - {title: G2 table (Algorithm 1), where: {label: G2 table (Algorithm 1)}}
        - {title: G2 table (their ref. 21), where: {label: G2 table (their ref. 21)}}
        - {title: G1 from the table, where: {label: G1 from the table}}
        - {title: G1 multiplication, where: {label: G1 multiplication}}
        - {title: G2 from the table, where: {label: G2 from the table}}
        - {title: G2 multiplication, where: {label: G2 multiplication}}
        - {title: Miller lines (Algorithm 2), where: {label: Miller lines (Algorithm 2)}}
        - {title: Miller loop from the lines, where: {label: Miller loop from the lines}}
        - {title: Miller loop, where: {label: Miller loop}}
        - {title: Hard part (section 4.2), where: {label: Hard part (section 4.2)}}
        - {title: Hard part (their ref. 3), where: {label: Hard part (their ref. 3)}}
        - {title: Power in GT by NAF, where: {label: Power in GT by NAF}}
        - {title: Power in GT, where: {label: Power in GT}}
        - {title: Power in Fq12, where: {label: Power in Fq12}}
        - {title: Comb table (Algorithm 5), where: {label: Comb table (Algorithm 5)}}
        - {title: Power by the comb, where: {label: Power by the comb}}
      note: >-
        A speed-up is over the row below. That of the power in Fq12 is over the power in GT, and that
        of the comb over the power by NAF. The published times are for Python, so compare only the
        speed-ups.
      groups:
        - title: Published
          published: true
          columns:
            - {heading: Time (ms), show: ["{milliseconds:,.2f}"]}
            - &speedup {heading: Speed-up, show: ["{speedup:.2f}×"]}
        - title: Measured, CPU
          where: {backend: cpu}
          columns: [{heading: Time (ms), show: ["{milliseconds:sig}"]}, *speedup]
        - title: Measured, GPU
          where: {backend: cuda}
          note: On the GPU, a time is that of one table, or that of a batch divided by its size.
          columns: [{heading: Time (µs), show: ["{item_microseconds:sig}"]}, *speedup]

  table3:
    - row_headings: [Algorithm]
      rows:
        - {title: Sign, where: {operation: sm9.sign}}
        - {title: Verify, where: {operation: sm9.verify}}
        - {title: Key exchange, where: {operation: sm9.exch_message + sm9.exch_key}}
        - {title: Encapsulate, where: {operation: sm9.encap}}
        - {title: Decapsulate, where: {operation: sm9.decap}}
        - {title: Encrypt, where: {operation: sm9.encrypt}}
        - {title: Decrypt, where: {operation: sm9.decrypt}}
      note: The published times are for Python, so compare only the speed-ups.
      groups: &before_and_after
        - title: Published
          published: true
          columns:
            - {heading: Before (ms), where: &before {variant: xie_plain}, show: ["{milliseconds:.2f}"]}
            - {heading: Before (op/s), where: *before, show: ["{ops_per_second:.2f}"]}
            - {heading: After (ms), where: &after {variant: xie}, show: ["{milliseconds:.2f}"]}
            - {heading: After (op/s), where: *after, show: ["{ops_per_second:.2f}"]}
            - &gain {<<: *speedup, where: *after}
        - title: Measured, CPU
          where: {backend: cpu}
          columns:
            - {heading: Before (ms), where: *before, show: ["{milliseconds:sig}"]}
            - &rate_before {heading: Before (op/s), where: *before, show: ["{ops_per_second:,.0f}"]}
            - {heading: After (ms), where: *after, show: ["{milliseconds:sig}"]}
            - &rate_after {heading: After (op/s), where: *after, show: ["{ops_per_second:,.0f}"]}
            - *gain
        - {title: "Measured, GPU", where: {backend: cuda}, columns: [*rate_before, *rate_after, *gain]}
    - title: The two steps of our key exchange
      row_headings: [Step]
      rows:
        - {title: Message, where: {operation: sm9.exch_message}}
        - {title: Session key, where: {operation: sm9.exch_key}}
      groups: *before_and_after
