title: "GAPS Figure 4: where the time of a batch goes"
view: breakdown
published: gaps/fig4
operations:
  [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap, sm9.exch_keygen,
   sm9.exch_message, sm9.exch_key]
variants: [paper, best]
timing: end_to_end
batch: [2^14, 2^15, 2^20]  # The two sizes of the paper's peaks, and our largest.
cpu_batch: 16
repetitions: 10
budget: 20
