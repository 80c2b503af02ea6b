title: "Li et al., Figure 7: pageable and pinned memory"
view: bandwidth
published: sm4/fig7
operations: sm4.ecb
variants: [li+transfer=pageable, li+transfer=pinned]
timing: end_to_end
batch: [2^7, 2^9, 2^11, 2^12, 2^14, 2^16, 2^19, 2^21, 2^24]  # Blocks: 2 KB to 256 MB.
repetitions: 5  # As in the paper.
budget: 60  # Serial code takes seconds for 256 MB.
