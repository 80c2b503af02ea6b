title: "Guess, Figure 3: verification against the number of connections"
published: guess/fig3
operations: ecdsa_p256.verify
variants: best
service:
  - {packing: 1, connections: [1, 30, 300, 3000, 16500, 24000], seconds: 1}  # As in the paper.
  - {packing: 256, connections: [1, 4, 16, 64, 256, 512], seconds: 2}
repetitions: 5
