title: "GAPS Table 2: peak throughput of the SM9 algorithms"
view: peak
published: gaps/table2
operations:
  [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap, sm9.exch_keygen,
   sm9.exch_message, sm9.exch_key]
variants: [paper, best]
timing: end_to_end
batch: 2^0..2^20
with_cpu: true
libraries: relic  # The paper's CPU engine.
cpu_batch: auto
repetitions: 10
budget: 20
