title: "GAPS as a service: the dispatcher's policies, and the identity cache"
full_run_only: true
operations: sm9.verify
variants: best
service:
  - {policy: [cpu, gpu, paper, measured], rate: [500, 2000, 8000, 32000, 128000], connections: 64,
     zipf: 1}
  - {policy: [cpu, gpu, paper, measured], rate: [2000, 8000, 32000], connections: 64, zipf: 1,
     burst: 32}
  - {policy: [cpu, gpu, measured], packing: [1, 2, 4, 8, 12, 16, 17, 20, 24, 28, 32, 64, 128, 256]}
  # A CPU takes longer for 1,024 items than a GPU for 65,536, so it need not be given more.
  - {policy: [cpu, gpu, measured], packing: [512, 1024], seconds: 1.5}
  - {policy: [gpu, measured], packing: 2^11..2^16, seconds: 1.5}
groups:
  - operations: sm9.verify
    variants: [best, best+id_cache=off]
    service: {packing: 256, connections: [16, 128, 768], zipf: 1, seconds: 3}
repetitions: 12
