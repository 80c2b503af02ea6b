title: "GAPS Table 5: latency of the curve algorithms on one warp"
view: latency
published: gaps/table5
# An operation's first variant is the one that its speed-ups refer to.
groups:
  - operations: [miller]
    variants: [paper+miller=dense+miller_loop=binary, paper, best]
  - operations: [final_exp]
    variants: [paper+final_exp=basic, paper, best]
  - operations: [pairing]
    variants: [paper, best]
  - operations: [g1.mul, g2.mul]
    variants: [paper+scalar_mul=binary, paper+scalar_mul=wnaf, paper, best]
  - operations: [gt.exp]
    variants: [paper+scalar_mul=binary+gt_square=plain, paper+scalar_mul=binary, paper, best]
batch: 32
repetitions: 10
