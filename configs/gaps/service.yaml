title: "GAPS as a service: the dispatcher's policies, and the identity cache"
operations: sm9.verify
variants: best
service:
  - {policy: [cpu, gpu, paper, measured], rate: [500, 2000, 8000, 32000, 128000], connections: 64,
     zipf: 1}
  - {policy: [cpu, gpu, paper, measured], rate: [2000, 8000, 32000], connections: 64, zipf: 1,
     burst: 32}
  - {policy: [cpu, gpu, measured], packing: [1, 4, 16, 64, 256, 4096, 65536]}
groups:
  - operations: sm9.verify
    variants: [best, best+id_cache=off]
    service: {packing: 256, connections: [16, 128, 768], zipf: 1}
repetitions: 5
