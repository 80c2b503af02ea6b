title: "Li et al., Table 1: the speed-up at four sizes"
view: bandwidth
published: sm4/table1
operations: sm4.ecb
variants: [li, best]
timing: end_to_end
with_cpu: true
libraries: [openssl, gmssl]
batch: [2^11, 2^16, 2^19, 2^21]  # Blocks: 32 KB, 1 MB, 8 MB and 32 MB.
repetitions: 5  # As in the paper.
budget: 60  # Serial code takes seconds for 256 MB.
