title: "gECC Table 3: the instructions of a multiplication modulo SM2's prime"
view: sass
published: gecc/table3
operations: sm2.fq_mul
variants: [gecc+number=doubles, gecc+number=lanes1, gecc+number=lanes2, gecc+number=lanes4,
           gecc+reduction=generic, gecc, best]
sass: [sm_80, native]
