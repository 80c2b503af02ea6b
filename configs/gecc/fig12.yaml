title: "gECC Figure 12: throughput of multiplication modulo SM2's prime"
published: gecc/fig12
operations: sm2.fq_mul
base: gecc+number=lanes4+reduction=generic
ladder: [number=lanes2, number=doubles, number=lanes1, number=limbs, reduction=additions,
         reduction=factored]
batch: [2^18, 2^20]
cpu_batch: 16
