title: "gECC Table 5: throughput of point multiplication on SM2's curve"
published: gecc/table5
operations: [sm2.mul_fixed, sm2.mul]
variants: [jacobian_naf, gecc, best]
batch: 884736..14155776  # 432 × 2^11 to 432 × 2^15
cpu_batch: 64
repetitions: 5
budget: 15
