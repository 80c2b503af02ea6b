title: "gECC Table 4: throughput of signatures on SM2's curve"
view: peak
published: gecc/table4
operations: [ecdsa_sm2.sign, ecdsa_sm2.verify]
variants: [gecc, best, jacobian_naf]
groups:
  - {operations: [sm2.sign, sm2.verify], variants: [gecc, best]}
libraries: openssl
batch: 3538944  # 432 × 2^13, one of the sizes of its Table 5.
cpu_batch: 64
repetitions: 5
budget: 20
