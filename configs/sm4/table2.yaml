title: "Li et al., Table 2: the throughput of SM4"
view: bandwidth
published: sm4/table2
operations: sm4.ecb
variants: [li, best]
timing: [end_to_end, kernel]
batch: 2^24  # Blocks: 256 MB.
cpu_batch: 2^14
repetitions: 25  # PCIe is less steady than a kernel.
