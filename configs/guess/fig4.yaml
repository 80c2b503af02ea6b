title: "Guess, Figure 4: signing against the number of connections"
published: guess/fig4
operations: ecdsa_p256.sign
variants: [guess, best]
# The loads are short, since verifying every signature afterwards takes longer than making them.
service: {packing: 22, connections: [1, 9, 45, 165, 315], seconds: 0.3}  # The paper packs 22.
groups:
  - operations: ecdsa_p256.sign
    variants: best
    service: {packing: 256, connections: [1, 9, 315], seconds: 0.3}
  - operations: ecdsa_p256.sign
    variants: best
    service:  # The ceiling, at the loads that fill the network threads.
      - {policy: echo, packing: 22, connections: [165, 315], seconds: 0.3}
      - {policy: echo, packing: 256, connections: 315, seconds: 0.3}
repetitions: 4
