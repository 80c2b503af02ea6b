title: "SM4: decryption, CTR, and a key for each block"
view: bandwidth
operations: [sm4.ecb, sm4.ecb_decrypt, sm4.ctr]
variants: [li, best]
workloads: [default, key_per_block]
timing: [end_to_end, kernel]
batch: 2^24  # Blocks: 256 MB.
cpu_batch: 2^14
repetitions: 5
