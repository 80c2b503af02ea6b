title: "GAPS Figure 5: the batch size from which the GPU wins"
view: threshold
published: gaps/fig5
operations:
  [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap, sm9.exch_keygen,
   sm9.exch_message, sm9.exch_key]
variants: [paper, best]
timing: end_to_end
with_cpu: true
libraries: [gmssl, relic, mcl]
threads: [1, all]
batch: [1, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100]
cpu_batch: [1, 16]  # Only without a GPU. With one, a CPU runs the sizes around its crossing.
repetitions: 10  # Each is a round over all cells.
budget: 20
