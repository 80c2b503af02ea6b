title: "Guess: the kernels of ECDSA on P-256"
view: peak
published: guess/kernels
operations: [ecdsa_p256.sign, ecdsa_p256.verify]
variants: [guess, guess+batch_inverse=thread, best]
groups:
  - {operations: ecdsa_p256.sign, variants: guess+batch_inverse=thread+nonce_source=chacha20}
  - {operations: ecdsa_p256.sign, variants: [guess, best], workloads: prepared_nonces}
  - {operations: [ecdsa_p256.sign, ecdsa_p256.verify], variants: [guess, best], timing: end_to_end}
  - operations: [p256.mul_fixed, p256.mul]
    variants: [guess+batch_inverse=thread, guess+batch_inverse=thread+formulas=usual, best]
  - operations: p256.mul
    variants:
      - guess+batch_inverse=thread+window=1
      - guess+batch_inverse=thread+window=2
      - guess+batch_inverse=thread+window=3
      - guess+batch_inverse=thread+window=5
      - guess+batch_inverse=thread+window=6
libraries: openssl
batch: [2^10, 2^15, 2^20]
cpu_batch: 64
