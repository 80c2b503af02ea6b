# Numbers as printed in: Jun Li et al., "Parallel Implementation and Optimization of SM4 Based on CUDA".
# The paper gives no clock. This is NVIDIA's boost clock.
machine: {gpu: NVIDIA GeForce GTX TITAN X, multiprocessors: 24, clock_mhz: 1075, cpu: Intel Xeon E5-2643 v4}

tables:
  fig5:
    source: Li et al., the text on Figure 5
    notes:
      - &serial The paper's speed-up is over its serial code, for which our variant "li" on one core stands.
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
    notes: [*serial]
    rows: [*at_32k, *at_1m, *at_8m, *at_32m]

  table2:
    source: Li et al., Table 2
    rows:
      - {operation: sm4.ecb, variant: li, backend: cuda, timing: end_to_end, label: TITAN X,
         gbit: 31.41}

# The rows and columns in which the study of each table is printed. analysis/tables/paper_layout.py
# defines the keys.
layouts:
  table1:
    - row_headings: [Input size]
      rows: &sizes
        - {title: 32 KB, where: {batch: 2048}, quoted: {gt_240m: 6.34×, quadro_600: 4.14×}}
        - {title: 1 MB, where: {batch: 65536}, quoted: {gt_240m: 29.81×, quadro_600: 23.38×}}
        - {title: 8 MB, where: {batch: 524288}, quoted: {gt_240m: 39.71×, quadro_600: 25.79×}}
        - {title: 32 MB, where: {batch: 2097152}, quoted: {gt_240m: 40.67×, quadro_600: 25.80×}}
      where: {backend: cuda}
      groups:
        - title: Published speed-up
          published: true
          columns:
            - {heading: GTX TITAN X, show: ["{speedup:.2f}×"]}
            - {heading: GT 240M (quoted), quoted: gt_240m}
            - {heading: Quadro 600 (quoted), quoted: quadro_600}
        - title: Measured speed-up
          show: ["{over_cpu:,.2f}×"]
          columns: &variants
            - heading: Li et al.
              where: {variant: li}
              note: Li et al. is our implementation of the paper's methods (the variant "li").
            - {heading: Our fastest, where: {variant: best}, note: Our fastest is the variant "best".}
    - title: The rates in Gbit/s, which the paper does not give
      row_headings: [Input size]
      rows: *sizes
      show: &gbit ["{gbit:,.2f}"]
      groups:
        - {title: GPU, where: {backend: cuda}, columns: *variants}
        - {title: One CPU core, where: {backend: cpu}, columns: *variants}
        - {title: "{}", each: "on", where: {backend: library}, columns: [{heading: One core}]}

  table2:
    - row_headings: [Property]
      show: *gbit
      rows:
        - {title: Throughput (Gbit/s), where: {timing: end_to_end},
           quoted: {rtx_2080: "27.64", gtx_1080: "76.80"}}
        - {title: GPU's performance, quoted: {titan_x: Good, rtx_2080: Better, gtx_1080: Best}}
        - {title: GPU's price, quoted: {titan_x: Medium, rtx_2080: High, gtx_1080: Higher}}
        - {title: Share of a bare copy's rate, where: {timing: end_to_end}, show: ["{copy_percent:.0f}%"]}
        - {title: Kernel alone (Gbit/s), where: {timing: kernel},
           note: "The throughput includes the copies to and from the card, and the last row does not."}
      groups:
        - title: Published
          published: true
          columns:
            - {heading: GTX TITAN X, quoted: titan_x}
            - {heading: RTX 2080 (quoted), quoted: rtx_2080}
            - {heading: GTX 1080 (quoted), quoted: gtx_1080}
        - {title: Measured, columns: *variants}
