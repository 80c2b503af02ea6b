title: "The energy of one operation"
operations: [g1.mul, g2.mul, gt.exp, pairing, sm9.sign, sm9.verify]
variants: [paper, best]
energy: true
batch: 2^18
cpu_batch: 16
repetitions: 5
quick_operations: [g1.mul]
cpu_operations: [g1.mul]
