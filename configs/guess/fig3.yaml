title: "Guess, Figure 3: verification against the number of connections"
published: guess/fig3
operations: ecdsa_p256.verify
variants: [guess, best]
service:  # The paper sends each request in a frame of its own.
  - {packing: 1, connections: [1, 30, 300, 3000], seconds: 0.4}
  # A window must be several times as long as a request waits.
  - {packing: 1, connections: [16500, 24000], seconds: 1.2}
groups:
  - operations: ecdsa_p256.verify
    variants: best
    service: {packing: 256, connections: [1, 16, 64, 512], seconds: 0.4}
  - operations: ecdsa_p256.verify
    variants: best
    service:  # The ceiling, at the loads that fill the network threads.
      - {policy: echo, packing: 1, connections: 3000, seconds: 0.4}
      - {policy: echo, packing: 1, connections: [16500, 24000], seconds: 1.2}
      - {policy: echo, packing: 256, connections: 512, seconds: 0.4}
repetitions: 4
