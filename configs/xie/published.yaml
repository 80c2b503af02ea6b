# Times as printed in: Xie Zhenjie, Liu Yiming, Cai Ruijie and Luo Youqiang, "Performance Optimization
# Method for Domestic Cryptographic Algorithm SM9", Computer Science, 2025 (in Chinese).
# Each speed-up is the quotient of two of those times.
machine: {cpu: "an Intel Core i3-10110U, in Python"}

tables:
  table2:
    source: Xie et al. (Computer Science, 2025), Table 2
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
         label: Hard part (section 4.2), milliseconds: 14.40, speedup: 1.08,
         note: "The paper counts 38 products, 195 squarings and 8 Frobenius maps. Its figure of the
                chain was not available, and the chain derived here has 38, 194 and 3."}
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
