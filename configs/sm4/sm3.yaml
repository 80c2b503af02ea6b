title: "SM3 over the length of a message"
view: bandwidth
operations: sm3.hash
variants: best
workloads:
  [message_bytes=16, message_bytes=64, message_bytes=256, message_bytes=1024, message_bytes=4096]
timing: [end_to_end, kernel]
with_cpu: true
libraries: [openssl, gmssl]
batch: 2^17
cpu_batch: 2^10
