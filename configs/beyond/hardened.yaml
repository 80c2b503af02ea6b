title: "The price of having no branch or address that depends on a secret"
operations: [g1.mul, g2.mul, gt.exp, g1.mul_fixed, g2.mul_fixed, gt.exp_fixed,
             sm9.sign_keygen, sm9.sign, sm9.enc_keygen, sm9.encrypt, sm9.decrypt, sm9.exch_key,
             sm2.mul, sm2.sign, ecdsa_p256.sign, sm4.ecb]
variants: [best, hardened]
batch: 2^20
cpu_batch: 16
repetitions: 5
quick_operations: [ecdsa_p256.sign]
