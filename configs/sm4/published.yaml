# Numbers as printed in: Jun Li et al., "Parallel Implementation and Optimization of SM4 Based on CUDA".
# The paper gives no clock. This is NVIDIA's boost clock.
machine: {gpu: NVIDIA GeForce GTX TITAN X, multiprocessors: 24, clock_mhz: 1075, cpu: Intel Xeon E5-2643 v4}

tables:
  fig5:
    source: Li et al., the text on Figure 5
    notes:
      - &serial The paper's speed-up is over its serial code, for which our li on one core stands.
      - It gives the highest value, shown here at the largest size, and finds that the curve levels
        off from 256 KB.
    rows:
      - {operation: sm4.ecb, backend: cuda, label: Basic, batch: 16777216, only_at_batch: true,
         speedup: 53.93}

  fig7:
    source: Li et al., the text on Figure 7
    notes:
      - The paper gives the final gain, shown here at the largest size, and finds little up to 64 KB.
        Our times leave out allocating the host's memory.
    rows:
      - {operation: sm4.ecb, variant: li+transfer=pinned, backend: cuda, label: Page-locked,
         batch: 16777216, only_at_batch: true, gain: 1.4073}

  fig9:
    source: Li et al., the text on Figure 9
    notes: [The paper gives one gain and no size. It is shown at the largest.]
    rows:
      - {operation: sm4.ecb, variant: li, backend: cuda, label: 8 streams, batch: 16777216,
         only_at_batch: true, gain: 1.333}

  fig10:
    source: Li et al., Table 1 and section 4.3
    notes: [*serial, Its overall 89× is shown at the largest size.]
    rows:
      - &at_32k {operation: sm4.ecb, variant: li, backend: cuda, label: Optimized,
                 only_at_batch: true, batch: 2048, speedup: 18.96}
      - &at_1m {<<: *at_32k, batch: 65536, speedup: 78.94}
      - &at_8m {<<: *at_32k, batch: 524288, speedup: 87.31}
      - &at_32m {<<: *at_32k, batch: 2097152, speedup: 88.69}
      - {<<: *at_32k, batch: 16777216, speedup: 89}

  table1:
    source: Li et al., Table 1
    notes:
      - *serial
      - At the same sizes, it quotes 6.34, 29.81, 39.71 and 40.67 for a GeForce GT 240M, and 4.14,
        23.38, 25.79 and 25.80 for a Quadro 600.
    rows: [*at_32k, *at_1m, *at_8m, *at_32m]

  table2:
    source: Li et al., Table 2
    notes:
      - It quotes 27.64 Gbit/s for a GeForce RTX 2080, and 76.80 for a GTX 1080.
    rows:
      - {operation: sm4.ecb, variant: li, backend: cuda, timing: end_to_end, label: TITAN X,
         gbit: 31.41}
