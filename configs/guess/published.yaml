# Numbers as printed in: Wuqiong Pan et al., "An Efficient Elliptic Curve Cryptography Signature
# Server With GPU Acceleration", IEEE Transactions on Information Forensics and Security, 2017.
# The paper gives no clock. This is NVIDIA's boost clock, which the paper's EVGA card may exceed.
machine: {gpu: NVIDIA GeForce GTX 780 Ti, multiprocessors: 15, clock_mhz: 928, cpu: Intel Xeon E5-2697 v2}

tables:
  kernels:
    source: Pan et al., Guess (IEEE TIFS, 2017), section V
    notes:
      - The paper times no kernel alone. Its server stands beside ours in guess/fig3 and guess/fig4.
      - It finds the window of 4 bits fastest, and that of 3 almost as fast.
      - With prepared_nonces, making them is not timed. Those rows show a latency, and no rate that
        could be kept up.
      - With batch_inverse=host, kernel time includes the host's inversions and their copies.

  fig3:
    source: Pan et al., Guess (IEEE TIFS, 2017), the text on Figure 3
    notes:
      - &network Its clients are three other machines on 10 Gbit/s Ethernet. Ours share the server's cores.
    rows:
      - {operation: ecdsa_p256.verify, label: "", batch: 1, connections: 16500,
         ops_per_second: 8.10e+5, milliseconds: 20.37}
      - {operation: ecdsa_p256.verify, label: "", batch: 1, connections: 24000,
         ops_per_second: 9.29e+5, milliseconds: 25.82}

  fig4:
    source: Pan et al., Guess (IEEE TIFS, 2017), the text on Figure 4
    notes: [*network]
    rows:
      - {operation: ecdsa_p256.sign, label: "", batch: 22, connections: 45,
         ops_per_second: 8.62e+6, milliseconds: 0.11}
      - {operation: ecdsa_p256.sign, label: "", batch: 22, connections: 165,
         ops_per_second: 8.71e+6, milliseconds: 0.42}
