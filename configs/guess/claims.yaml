title: "The claims of Guess, on this machine"
full_run_only: true
cpu_batch: 64
repetitions: 10
claims:
  - {text: A larger table makes a fixed point faster, source: Section III-A,
     operations: p256.mul_fixed, batch: 2^20, of: &kernel guess+batch_inverse=thread,
     over: guess+batch_inverse=thread+fixed_window=8, at_least: 1.05,
     reading: &alone "The GPU inverts here, so that the multiplication is timed without the host."}
  - text: A window of 4 bits is the fastest for an unknown point
    source: Section III-E
    operations: p256.mul
    batch: 2^20
    of: *kernel
    over: [guess+batch_inverse=thread+window=3, guess+batch_inverse=thread+window=5]
    at_least: 1
    reading: *alone
  - {text: A window of 3 bits is almost as good, source: Section III-E,
     operations: p256.mul, batch: 2^20, of: guess+batch_inverse=thread+window=3, over: *kernel,
     at_least: 0.9, at_most: 1, reading: We read "almost" as within a tenth.}
  - text: Inverting on the CPU is faster than on the GPU
    source: Section III-G
    operations: [ecdsa_p256.sign, ecdsa_p256.verify]
    batch: 2^20
    of: guess
    over: guess+batch_inverse=off+inverse=fermat
    at_least: 1.05
    not_testable: >-
      In the paper the CPU also finishes each signature, while the GPU works on other batches. Here
      it only inverts, and the GPU waits for it.
  - {text: Nonces that are prepared ahead lower the latency of signing, source: Section III-H,
     operations: ecdsa_p256.sign, batch: 2^10, of: guess,
     workload: prepared_nonces, over_workload: default, at_least: 1.05}
  - text: The server signs 8.71 million times a second, and verifies 929,000 times
    source: Figures 3 and 4
    not_testable: >-
      Its clients are three other machines on 10 Gbit/s Ethernet. Ours share the server's host.
      The tables of Figures 3 and 4 show what they get.
