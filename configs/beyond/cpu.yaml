title: "Our CPU back end beside GmSSL, RELIC and MCL, on one core"
view: engines
groups:
  - operations: [pairing, g1.mul, g1.mul_fixed, g2.mul, g2.mul_fixed, gt.exp, gt.exp_fixed,
                 bn254_nogami.pairing, bn254_nogami.g1.mul, bn254_nogami.g2.mul,
                 bn254_nogami.gt.exp]
    variants: best
  - operations: [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap,
                 sm9.encrypt, sm9.decrypt, sm9.exch_keygen, sm9.exch_message, sm9.exch_key]
    variants: best
    timing: end_to_end
cpu_only: true
libraries: [gmssl, relic, mcl]
cpu_batch: auto
repetitions: 10
