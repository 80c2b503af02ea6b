title: "SM4: where the S-box lies, and the threads of a block"
view: bandwidth
operations: sm4.ecb
variants:
  - li
  - li+block=128
  - li+block=256
  - li+block=1024
  - li+sbox=global
  - li+sbox=shared
  - best+t_tables=1
  - best+t_tables=2
  - best+interleave=1
  - best+interleave=2
  - best+block=512
  - best+grid=batch
  - best
batch: 2^24  # Blocks: 256 MB.
cpu_batch: 2^14
repetitions: 5
