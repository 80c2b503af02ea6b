title: "SM9's curve, BN254 and BLS12-381 side by side"
view: curves
operations:
  [fq.mul, bn254.fq.mul, bls12_381.fq.mul,
   g1.mul, bn254.g1.mul, bls12_381.g1.mul,
   g2.mul, bn254.g2.mul, bls12_381.g2.mul,
   gt.exp, bn254.gt.exp, bls12_381.gt.exp,
   g1.mul_fixed, bn254.g1.mul_fixed, bls12_381.g1.mul_fixed,
   g2.mul_fixed, bn254.g2.mul_fixed, bls12_381.g2.mul_fixed,
   gt.exp_fixed, bn254.gt.exp_fixed, bls12_381.gt.exp_fixed,
   pairing, bn254.pairing, bls12_381.pairing,
   pairing_check, bn254.pairing_check, bls12_381.pairing_check]
variants: best
batch: 2^19
with_cpu: true
libraries: [mcl, blst]
cpu_batch: auto
repetitions: 5
quick_operations: [g1.mul, bn254.g1.mul, bls12_381.g1.mul]
