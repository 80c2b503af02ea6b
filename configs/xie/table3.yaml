title: "Xie et al., Table 3: the SM9 algorithms before and after"
view: latency
published: xie/table3
operations: [sm9.sign, sm9.verify, sm9.exch_message, sm9.exch_key, sm9.encap, sm9.decap,
             sm9.encrypt, sm9.decrypt]
variants: [xie_plain, xie]
workloads: fixed_key  # Their tables are those of one user.
batch: 2^15
with_cpu: true
cpu_batch: auto
repetitions: 10
