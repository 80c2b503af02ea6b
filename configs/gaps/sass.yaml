title: "The machine code of the SM9 kernels"
full_run_only: true
view: sass
groups:
  - operations: [fq.add, fq.mul, fq.sqr]
    variants: [paper, paper+arith=portable]
    sass: [sm_80, sm_86, sm_89, sm_90]
  - operations: [g1.mul, pairing]
    variants: [paper, best]
quick_operations: [fq.add, fq.mul, fq.sqr]
