title: "From best's arithmetic to best's schemes, end to end"
operations: [sm9.sign_keygen, sm9.sign, sm9.encap, sm9.decap]
base: best+recipient=paper+steps=paper+buffers=paper+transfer=paper
ladder: [recipient=tables, steps=split, buffers=pooled, transfer=pinned, transfer=streams]
timing: end_to_end
batch: 2^19
cpu_batch: 16
repetitions: 5
cpu_operations: [sm9.encap]
quick_operations: [sm9.sign_keygen]
