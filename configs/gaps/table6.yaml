title: "GAPS Table 6: latency of the low-level operations on one warp"
published: gaps/table6
operations:
  [fq.add, fq.mul, fq.sqr, fq2.mul, fq2.sqr, fq6.mul, fq6.sqr, fq12.mul, fq12.sqr, g1.add, g1.dbl,
   g2.add, g2.dbl]
base: original
# Every step keeps the multiplier by rows, and the operands of a call on the stack.
ladder: [arith=ptx, unroll=loops, inline=fq]  # Its top is `paper`.
batch: 32
repetitions: 10
budget: 20
sass: native
