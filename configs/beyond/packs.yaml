title: "Packs of eight items beside single items, MCL and OpenSSL, in a batch of 64 on one core"
view: engines
operations:
  [pairing, bn254.pairing, bls12_381.pairing,
   g1.mul, bn254.g1.mul, bls12_381.g1.mul,
   g2.mul, bn254.g2.mul, bls12_381.g2.mul,
   gt.exp, bn254.gt.exp, bls12_381.gt.exp,
   ecdsa_p256.sign, ecdsa_p256.verify]
variants: [best, best+cpu_pack=off]
cpu_only: true
libraries: [mcl, openssl]
cpu_batch: 64
repetitions: 10
quick_operations: [g1.mul]
