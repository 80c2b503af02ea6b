title: "The claims of Xie et al., in C++ on one core"
full_run_only: true
cpu_only: true  # The paper times Python on a CPU.
repetitions: 30
claims:
  - {text: A table makes a multiplication in G1 about 6 times as fast, source: Table 2, batch: auto,
     operations: g1.mul_fixed, of: xie, over_operation: g1.mul, about: 6.24}
  - {text: A table makes a multiplication in G2 about 5 times as fast, source: Table 2, batch: auto,
     operations: g2.mul_fixed, of: xie, over_operation: g2.mul, about: 5.37}
  - {text: Stored lines make the Miller loop 32% faster, source: Table 2, batch: auto,
     operations: miller_fixed, of: xie, over_operation: miller, about: 1.32}
  - {text: The new chain makes the hard part 8% faster, source: Table 2, batch: auto,
     operations: hard_part, of: xie, over: xie+final_exp=scott, about: 1.08,
     reading: "Scott's chain stands in for that of Hu et al., and has as many products, but fewer squarings and Frobenius maps. That lowers this ratio."}
  - {text: The non-adjacent form makes a power in GT 23% faster, source: Table 2, batch: auto,
     operations: gt.exp, of: xie, over: xie+gt_exp=scalar_mul, about: 1.23}
  - {text: The comb makes a power in GT about 4 times as fast, source: Table 2, batch: auto,
     operations: gt.exp_fixed, of: xie, over_operation: gt.exp, about: 4.31}

  - &scheme {text: Signing becomes 4.5 times as fast, source: Table 3, batch: auto,
     operations: sm9.sign, workload: fixed_key, of: xie, over: xie_plain, about: 4.52}
  - {<<: *scheme, text: Verification becomes 82% faster,
     operations: sm9.verify, workload: default, about: 1.82}
  - {<<: *scheme, text: Encapsulation and encryption become 3 times as fast,
     operations: [sm9.encap, sm9.encrypt], workload: default, about: [3.03, 3.15]}
  - {<<: *scheme, text: Decapsulation and decryption become a third faster,
     operations: [sm9.decap, sm9.decrypt], about: [1.32, 1.38]}
