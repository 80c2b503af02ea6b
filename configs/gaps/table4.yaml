title: "GAPS Table 4: peak throughput of the SM9 curve operations"
view: peak
published: gaps/table4
# The paper's seven rows, and the field multiplication that bounds them all.
operations: [pairing, g1.mul, g1.mul_fixed, g2.mul, g2.mul_fixed, gt.exp, gt.exp_fixed, fq.mul]
variants: [paper, best]
batch: 2^0..2^20
cpu_batch: 2^0..2^7
repetitions: 10
budget: 10  # Ten times 2^20 pairings take an H100 over five seconds.
