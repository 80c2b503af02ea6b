title: "The claims of Li et al., on this machine"
full_run_only: true
cpu_batch: 2^14
repetitions: 10
budget: 60
claims:
  - text: The S-box is faster in constant memory than in global memory
    source: Section 3
    operations: sm4.ecb
    batch: 2^21
    of: li
    over: li+sbox=global
    at_least: 1.05
    reading: >-
      The paper moves FK and CK too, and times the copies. We move only the S-box, and time the
      kernel. Unlike the paper's Maxwell card, later ones cache global memory in L1.
  - &copied
    text: The plain GPU code is 54 times as fast as serial code
    source: Figure 5
    operations: sm4.ecb
    batch: 2^21  # 32 MB, where the paper's curves are level.
    timing: end_to_end
    of: li+transfer=pageable
    over_cpu: true
    about: 53.93
    reading: The size of this ratio belongs to the card, its bus and the host.
  - {<<: *copied, text: Page-locked memory gains 41%, source: Figure 7, about: 1.4073,
     of: li+transfer=pinned, over: li+transfer=pageable, over_cpu: false,
     reading: "The paper seems to time the allocation of that memory, and we do not."}
  - {<<: *copied, text: Eight streams gain a third more, source: Figure 9, about: 1.333,
     of: li, over: li+transfer=pinned, over_cpu: false}
  - {<<: *copied, text: "With both, the GPU is 89 times as fast as serial code", source: Figure 10,
     of: li, about: 89}
