title: "Guess, Figure 4: signing against the number of connections"
published: guess/fig4
operations: ecdsa_p256.sign
variants: best
service:
  # The paper packs 22.
  - {packing: [22, 256], connections: [1, 9, 45, 165, 315, 1000], seconds: 2}
repetitions: 5
