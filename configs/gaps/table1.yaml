title: "GAPS Table 1: what the cache, the precomputation and the parallel steps gain"
view: latency
published: gaps/table1
# Each group takes one optimization out of `paper`, for the algorithms that the paper gives it to.
groups:
  - operations: [sm9.verify, sm9.encap, sm9.exch_message]
    variants: [paper+id_cache=off, paper]
    workloads: warm_cache
  - operations:
      [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.exch_keygen,
       sm9.exch_message, sm9.exch_key]
    variants: [paper+precompute=off, paper]
  - operations: [sm9.verify, sm9.encap]
    variants: [paper+steps=split, paper]
batch: [32, 2^15]  # One warp, and the size of the paper's peaks.
cpu_batch: 16
repetitions: 10
full_run_only: true
