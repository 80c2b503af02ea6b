title: "GAPS as a service: all nine queues under load together"
full_run_only: true
operations: &nine
  [sm9.sign_keygen, sm9.sign, sm9.verify, sm9.enc_keygen, sm9.encap, sm9.decap, sm9.exch_keygen,
   sm9.exch_message, sm9.exch_key]
variants: best
# Rates and connections are those of each operation, so the server gets nine times as many.
service:
  # The last of these rates is meant to overload the CPU.
  - {together: true, policy: [cpu, gpu, paper, measured], rate: [100, 1000, 8000], connections: 8,
     zipf: 1, seconds: 0.4}
  # This rate is near the most frames that the host's sockets can carry.
  - {together: true, policy: [gpu, paper, measured], rate: 32000, connections: 8, zipf: 1,
     seconds: 0.4}
  # Only large frames saturate a GPU. They are above η, so one policy stands for all that use it.
  - &saturation {together: true, policy: paper, packing: 256, connections: 32, zipf: 1, seconds: 0.8}
groups:
  - operations: *nine
    variants: paper
    service:
      - {together: true, policy: paper, rate: [100, 1000, 8000], connections: 8, zipf: 1,
         seconds: 0.4}
      - *saturation
repetitions: 4
