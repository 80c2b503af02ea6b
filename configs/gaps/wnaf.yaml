title: "wNAF on a GPU: less work for a lane, but not for its warp"
full_run_only: true
view: profile
operations: [g1.mul, g2.mul]
variants: [paper+scalar_mul=binary, paper+scalar_mul=wnaf, paper]
batch: 2^18
repetitions: 10
budget: 10
