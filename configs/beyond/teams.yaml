title: "A warp for an item, six lanes, or one"
view: scaling
operations: [pairing, gt.exp]
variants: [best+team=never, best+team=always+warp_team=never, best+team=always+warp_team=always, best]
batch: 2^0..2^16
cpu_batch: 1
repetitions: 5
quick_operations: [gt.exp]
