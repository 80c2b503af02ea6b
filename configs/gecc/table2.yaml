title: "gECC Table 2: the issue rates of instructions"
view: issue
published: gecc/table2
operations:
  [issue.dfma_dependent, issue.dfma, issue.dadd_dependent, issue.dadd, issue.imad_dependent,
   issue.imad, issue.iadd3_dependent, issue.iadd3, issue.dfma_imad, issue.dfma_dadd,
   issue.dadd_imad, issue.imad_iadd3, issue.dfma_iadd3, issue.dadd_iadd3]
variants: gecc
batch: [32, 540672]  # One warp, and 4,096 threads for each of 132 multiprocessors.
repetitions: 5
