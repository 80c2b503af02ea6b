title: "GAPS Table 7: comparison with related work"
view: related
published: gaps/table7
groups:
  - {operations: [pairing, bn254.pairing, bn254_nogami.pairing], variants: best}
  - operations:
      [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap,
       sm9.exch_keygen, sm9.exch_message, sm9.exch_key]
    variants: best
    timing: end_to_end
batch: 2^0..2^20
with_cpu: true
libraries: [gmssl, relic, mcl]
cpu_batch: auto
repetitions: 10
budget: 20
