# Numbers as printed in: Wenhan Xu, Hui Ma and Rui Zhang, "GAPS: GPU-accelerated processing service
# for SM9", Cybersecurity, 2024. The clock is the top of the range in its Table 3.
machine: {gpu: NVIDIA RTX 3080, multiprocessors: 68, clock_mhz: 1710, cpu: Intel Xeon Platinum 8269CY}

tables:
  table1:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 1
    notes:
      - The paper's table says what each algorithm caches, precomputes and runs in parallel, and gives
        no gains. Its column of total costs is left out.

  table2:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 2
    times_allocation: true
    notes:
      - The paper's CPU engine is RELIC. Our CPU code is the GPU's source, compiled for the CPU.
    rows:
      - {operation: sm9.sign_keygen, backend: cuda, label: IBS KeyGen,
         ops_per_second: 2038070.59, rsd_percent: 3.13, milliseconds: 8.04, batch: 16384}
      - {operation: sm9.sign, backend: cuda, label: IBS Sign,
         ops_per_second: 248239.58, rsd_percent: 0.48, milliseconds: 131.5, batch: 32768}
      - {operation: sm9.verify, backend: cuda, label: IBS Verify,
         ops_per_second: 88024.53, rsd_percent: 0.99, milliseconds: 372.3, batch: 32768}
      - {operation: sm9.enc_keygen, backend: cuda, label: IBE KeyGen,
         ops_per_second: 550718.24, rsd_percent: 1.46, milliseconds: 29.75, batch: 16384}
      - {operation: sm9.encap, backend: cuda, label: IBE Encap,
         ops_per_second: 238000.53, rsd_percent: 2.63, milliseconds: 137.68, batch: 32768}
      - {operation: sm9.decap, backend: cuda, label: IBE Decap,
         ops_per_second: 148260.89, rsd_percent: 0.11, milliseconds: 110.51, batch: 16384,
         note: "The paper's prose gives 159,160 per second, and its table this figure."}
      - {operation: sm9.exch_keygen, backend: cuda, label: KA KeyGen,
         ops_per_second: 550348.25, rsd_percent: 0.93, milliseconds: 29.77, batch: 16384}
      - {operation: sm9.exch_message, backend: cuda, label: KA MsgExch,
         ops_per_second: 1137014.70, rsd_percent: 1.13, milliseconds: 28.82, batch: 32768}
      - {operation: sm9.exch_key, backend: cuda, label: KA SKeyGen,
         ops_per_second: 77996.80, rsd_percent: 0.94, milliseconds: 420.12, batch: 32768,
         note: "Ours follows the standard, from which the paper's key agreement departs."}
      - {operation: sm9.sign_keygen, backend: cpu, label: IBS KeyGen,
         ops_per_second: 4508, rsd_percent: 4.57, milliseconds: 0.22}
      - {operation: sm9.sign, backend: cpu, label: IBS Sign,
         ops_per_second: 997, rsd_percent: 1.81, milliseconds: 1.00}
      - {operation: sm9.verify, backend: cpu, label: IBS Verify,
         ops_per_second: 326, rsd_percent: 0.65, milliseconds: 3.06}
      - {operation: sm9.enc_keygen, backend: cpu, label: IBE KeyGen,
         ops_per_second: 2062, rsd_percent: 2.94, milliseconds: 0.48}
      - {operation: sm9.encap, backend: cpu, label: IBE Encap,
         ops_per_second: 853, rsd_percent: 1.46, milliseconds: 1.17}
      - {operation: sm9.decap, backend: cpu, label: IBE Decap,
         ops_per_second: 569, rsd_percent: 0.44, milliseconds: 1.76}
      - {operation: sm9.exch_keygen, backend: cpu, label: KA KeyGen,
         ops_per_second: 2040, rsd_percent: 2.51, milliseconds: 0.49}
      - {operation: sm9.exch_message, backend: cpu, label: KA MsgExch,
         ops_per_second: 2778, rsd_percent: 1.77, milliseconds: 0.36}
      - {operation: sm9.exch_key, backend: cpu, label: KA SKeyGen,
         ops_per_second: 259, rsd_percent: 0.51, milliseconds: 3.86}

  fig4:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), the text on Figure 4
    notes:
      - There, allocation takes 0.17 to 1.34 ms, transfer 0.55 to 7.85 ms, and the kernel 70.60% to
        99.46% of the time.

  fig5:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), the text on Figure 5
    notes:
      - The paper gives one η for all algorithms, against RELIC. It is the first of N = 1, 10, 20
        and so on at which the GPU is faster.
    rows:
      - {operation: sm9.sign_keygen, label: Threshold, batch: 20}
      - {operation: sm9.sign, label: Threshold, batch: 20}
      - {operation: sm9.verify, label: Threshold, batch: 20}
      - {operation: sm9.enc_keygen, label: Threshold, batch: 20}
      - {operation: sm9.encap, label: Threshold, batch: 20}
      - {operation: sm9.decap, label: Threshold, batch: 20}
      - {operation: sm9.exch_keygen, label: Threshold, batch: 20}
      - {operation: sm9.exch_message, label: Threshold, batch: 20}
      - {operation: sm9.exch_key, label: Threshold, batch: 20}

  table4:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 4
    rows:
      - {operation: pairing, label: Pairing,
         ops_per_second: 158991.15, rsd_percent: 0.14, milliseconds: 103.05, batch: 16384}
      - {operation: g1.mul, label: G1 PM,
         ops_per_second: 2585630.99, rsd_percent: 0.50, milliseconds: 25.35, batch: 65536}
      - {operation: g1.mul_fixed, label: G1 fixed PM,
         ops_per_second: 26870530.82, rsd_percent: 1.15, milliseconds: 0.61, batch: 16384}
      - {operation: g2.mul, label: G2 PM,
         ops_per_second: 633402.68, rsd_percent: 0.26, milliseconds: 25.87, batch: 16384}
      - {operation: g2.mul_fixed, label: G2 fixed PM,
         ops_per_second: 5189675.14, rsd_percent: 0.46, milliseconds: 3.16, batch: 16384}
      - {operation: gt.exp, label: GT Exp.,
         ops_per_second: 313821.32, rsd_percent: 0.16, milliseconds: 52.40, batch: 65536,
         note: "The paper prints N = 65,536, but its throughput and latency fit N = 16,384."}
      - {operation: gt.exp_fixed, label: GT fixed Exp.,
         ops_per_second: 936094.84, rsd_percent: 0.61, milliseconds: 70.01, batch: 65536}

  table5:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 5
    rows:
      - {operation: miller, variant: paper+miller=dense+miller_loop=binary,
         label: Miller Loop (basic), milliseconds: 9.15}
      - {operation: miller, variant: paper,
         label: Miller Loop (Sec 4.2), milliseconds: 8.37, speedup: 1.09}
      - {operation: final_exp, variant: paper+final_exp=basic,
         label: Final Exp. (basic), milliseconds: 6.37,
         note: "The paper does not name its basic method. Ours is that of Devegili, Scott and Dahab."}
      - {operation: final_exp, variant: paper,
         label: Final Exp. (Sec 4.2), milliseconds: 5.45, speedup: 1.16}
      - {operation: pairing, variant: paper, label: Pairing, milliseconds: 15.60}
      - {operation: g1.mul, variant: paper+scalar_mul=binary,
         label: G1 Scalar Mul. (basic), milliseconds: 5.33}
      - {operation: g1.mul, variant: paper+scalar_mul=wnaf,
         label: G1 Scalar Mul. (wNAF), milliseconds: 8.72, speedup: 0.61}
      - {operation: g1.mul, variant: paper,
         label: G1 Scalar Mul. (Sec 4.3), milliseconds: 2.73, speedup: 1.95}
      - {operation: g2.mul, variant: paper+scalar_mul=binary,
         label: G2 Scalar Mul. (basic), milliseconds: 12.12}
      - {operation: g2.mul, variant: paper+scalar_mul=wnaf,
         label: G2 Scalar Mul. (wNAF), milliseconds: 20.36, speedup: 0.60}
      - {operation: g2.mul, variant: paper,
         label: G2 Scalar Mul. (Sec 4.3), milliseconds: 3.54, speedup: 3.42,
         note: "The paper names a window of 3, which read literally is 2^11 points a thread. Ours has 2^3."}
      - {operation: gt.exp, variant: paper+scalar_mul=binary+gt_square=plain,
         label: GT Scalar Exp. (basic), milliseconds: 36.78}
      - {operation: gt.exp, variant: paper+scalar_mul=binary,
         label: GT Scalar Exp. (fast-sqr), milliseconds: 30.29, speedup: 1.21}
      - {operation: gt.exp, variant: paper,
         label: GT Scalar Exp. (Sec 4.3), milliseconds: 9.60, speedup: 3.83}

  table6:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 6
    notes:
      - The paper does not say how many threads ran. We take one warp, as in its Table 5.
    rows:
      - {operation: fq.add, label: Fq Add., variant: original, microseconds: 3.26}
      - {operation: fq.add, label: Fq Add., variant: &step1 original+arith=ptx, speedup: 2.1}
      - {operation: fq.add, label: Fq Add., variant: &step2 original+arith=ptx+unroll=loops,
         speedup: 9.9}
      - {operation: fq.add, label: Fq Add., variant: &step3 original+arith=ptx+unroll=loops+inline=fq,
         speedup: 1.9, overall: 39.5, microseconds: 0.08}
      - {operation: fq.mul, label: Fq Mul., variant: original, microseconds: 94.46}
      - {operation: fq.mul, label: Fq Mul., variant: *step1, speedup: 2.6}
      - {operation: fq.mul, label: Fq Mul., variant: *step2, speedup: 8.4}
      - {operation: fq.mul, label: Fq Mul., variant: *step3,
         speedup: 2.1, overall: 45.9, microseconds: 2.08}
      - {operation: fq.sqr, label: Fq Sqr., variant: original, microseconds: 39.97}
      - {operation: fq.sqr, label: Fq Sqr., variant: *step1, speedup: 2.3}
      - {operation: fq.sqr, label: Fq Sqr., variant: *step2, speedup: 4.9}
      - {operation: fq.sqr, label: Fq Sqr., variant: *step3,
         speedup: 1.8, overall: 20.3, microseconds: 1.99}
      - {operation: fq2.mul, label: Fq2 Mul., variant: original, microseconds: 254.30}
      - {operation: fq2.mul, label: Fq2 Mul., variant: *step1, speedup: 2.2}
      - {operation: fq2.mul, label: Fq2 Mul., variant: *step2, speedup: 7.0}
      - {operation: fq2.mul, label: Fq2 Mul., variant: *step3,
         speedup: 2.2, overall: 33.9, microseconds: 4.67,
         note: "Its speed-ups imply a result of 7.5 µs, not the printed one."}
      - {operation: fq2.sqr, label: Fq2 Sqr., variant: original, microseconds: 148.80}
      - {operation: fq2.sqr, label: Fq2 Sqr., variant: *step1, speedup: 2.0}
      - {operation: fq2.sqr, label: Fq2 Sqr., variant: *step2, speedup: 5.5}
      - {operation: fq2.sqr, label: Fq2 Sqr., variant: *step3,
         speedup: 1.9, overall: 20.9,
         note: "The result is unreadable. Its speed-ups imply 7.1 µs."}
      - {operation: fq6.mul, label: Fq6 Mul., variant: original, microseconds: 1399.34}
      - {operation: fq6.mul, label: Fq6 Mul., variant: *step1, speedup: 2.1}
      - {operation: fq6.mul, label: Fq6 Mul., variant: *step2, speedup: 5.3}
      - {operation: fq6.mul, label: Fq6 Mul., variant: *step3,
         speedup: 2.4, overall: 26.7, microseconds: 53.25}
      - {operation: fq6.sqr, label: Fq6 Sqr., variant: original, microseconds: 921.63}
      - {operation: fq6.sqr, label: Fq6 Sqr., variant: *step1, speedup: 2.1}
      - {operation: fq6.sqr, label: Fq6 Sqr., variant: *step2, speedup: 4.7}
      - {operation: fq6.sqr, label: Fq6 Sqr., variant: *step3,
         speedup: 2.0, overall: 19.7, microseconds: 42.83}
      - {operation: fq12.mul, label: Fq12 Mul., variant: original, microseconds: 3929.60}
      - {operation: fq12.mul, label: Fq12 Mul., variant: *step1, speedup: 1.9}
      - {operation: fq12.mul, label: Fq12 Mul., variant: *step2, speedup: 5.1}
      - {operation: fq12.mul, label: Fq12 Mul., variant: *step3,
         speedup: 2.2, overall: 21.3, microseconds: 178.04}
      - {operation: fq12.sqr, label: Fq12 Sqr., variant: original, microseconds: 3113.22}
      - {operation: fq12.sqr, label: Fq12 Sqr., variant: *step1, speedup: 2.0}
      - {operation: fq12.sqr, label: Fq12 Sqr., variant: *step2, speedup: 5.3}
      - {operation: fq12.sqr, label: Fq12 Sqr., variant: *step3,
         speedup: 2.0, overall: 21.2, microseconds: 142.60}
      - {operation: g1.add, label: G1 Add., variant: original, microseconds: 1003.32}
      - {operation: g1.add, label: G1 Add., variant: *step1, speedup: 2.3}
      - {operation: g1.add, label: G1 Add., variant: *step2, speedup: 6.8}
      - {operation: g1.add, label: G1 Add., variant: *step3,
         speedup: 2.1, overall: 32.8, microseconds: 30.60}
      - {operation: g1.dbl, label: G1 Dbl., variant: original, microseconds: 367.19}
      - {operation: g1.dbl, label: G1 Dbl., variant: *step1, speedup: 2.3}
      - {operation: g1.dbl, label: G1 Dbl., variant: *step2, speedup: 4.9}
      - {operation: g1.dbl, label: G1 Dbl., variant: *step3,
         speedup: 2.1, overall: 23.7, microseconds: 15.23}
      - {operation: g2.add, label: G2 Add., variant: original, microseconds: 3315.69}
      - {operation: g2.add, label: G2 Add., variant: *step1, speedup: 2.2}
      - {operation: g2.add, label: G2 Add., variant: *step2, speedup: 6.3}
      - {operation: g2.add, label: G2 Add., variant: *step3,
         speedup: 2.1, overall: 29.1, microseconds: 77.25,
         note: "Its speed-ups imply a result of 114 µs, not the printed one."}
      - {operation: g2.dbl, label: G2 Dbl., variant: original, microseconds: 1334.51}
      - {operation: g2.dbl, label: G2 Dbl., variant: *step1, speedup: 2.3}
      - {operation: g2.dbl, label: G2 Dbl., variant: *step2, speedup: 5.3}
      - {operation: g2.dbl, label: G2 Dbl., variant: *step3,
         speedup: 2.1, overall: 25.6, microseconds: 40.90,
         note: "Its speed-ups imply a result of 52 µs, not the printed one."}

  table7:
    source: Xu, Ma and Zhang, GAPS (Cybersecurity, 2024), Table 7
    notes:
      - The paper compiled GmSSL in 2023. Version 3.1.1, of that year, builds without optimization
        by default.
      - Two curves are called BN254, and the paper does not say which a quoted figure is for. Ours
        is Ethereum's. Nogami's has a sparser t, which makes its pairing cheaper.
    method:
      - The paper's prose swaps OLYM's figures for encapsulation and signing.
      - The signature of Hu et al. (2023) is that of IEEE 1363.3.
    rows:
      - {label: Wang et al. (2019), platform: Xilinx FPGA Virtex-7, curve: SM9 P256,
         operation: pairing, ops_per_second: 291}
      - {label: Xie et al. (2022), platform: ASIC 90 nm, curve: SM9 P256,
         operation: pairing, ops_per_second: 10000}
      - {label: Hu et al. (2022), platform: Intel Core i7-6500U, curve: SM9 P256,
         operation: pairing, ops_per_second: 295}
      - {label: Aranha et al. (2011), platform: AMD Phenom II X4 940, curve: BN254,
         operation: pairing, ops_per_second: 1923}
      - {label: Cheung et al. (2011), platform: Xilinx FPGA Virtex-6, curve: BN254,
         operation: pairing, ops_per_second: 1745}
      - {label: Pu and Liu (2013), platform: GTX 680, curve: BN254,
         operation: pairing, ops_per_second: 3351}
      - &pan {label: Pan et al. (2017), platform: GTX 780 Ti, curve: NIST P256,
         operation: ECDSA Sign, ops_per_second: 8710000}
      - {<<: *pan, operation: ECDSA Verify, ops_per_second: 929000}
      - &hu {label: Hu et al. (2023), platform: GTX 3060, curve: BN254,
         multiprocessors: 28, clock_mhz: 1777, operation: pairing, ops_per_second: 43856}
      - {<<: *hu, operation: IBS Sign, ops_per_second: 322773}
      - {<<: *hu, operation: IBS Verify, ops_per_second: 40643}
      - &gmssl {label: GmSSL (2023), platform: Intel Xeon Platinum 8269CY, curve: SM9 P256,
         operation: pairing, ops_per_second: 8}
      - {<<: *gmssl, operation: sm9.sign_keygen, ops_per_second: 65}
      - {<<: *gmssl, operation: sm9.sign, ops_per_second: 5}
      - {<<: *gmssl, operation: sm9.verify, ops_per_second: 3}
      - {<<: *gmssl, operation: sm9.enc_keygen, ops_per_second: 20}
      - {<<: *gmssl, operation: sm9.encap, ops_per_second: 4}
      - {<<: *gmssl, operation: sm9.decap, ops_per_second: 4}
      - {<<: *gmssl, operation: sm9.exch_keygen, ops_per_second: 19}
      - {<<: *gmssl, operation: sm9.exch_message, ops_per_second: 29}
      - {<<: *gmssl, operation: sm9.exch_key, ops_per_second: 2}
      - &olym {label: OLYM (2022), platform: SJJ1631-HSM, curve: SM9 P256,
         operation: SM9 KeyGen, ops_per_second: 90000}
      - {<<: *olym, operation: SM9 Encap, ops_per_second: 27000}
      - {<<: *olym, operation: SM9 Sign, ops_per_second: 30000}
      - &gaps {label: GAPS, platform: RTX 3080, curve: SM9 P256,
         operation: pairing, ops_per_second: 158991}
      - {<<: *gaps, operation: sm9.sign_keygen, ops_per_second: 2038071}
      - {<<: *gaps, operation: sm9.sign, ops_per_second: 248240}
      - {<<: *gaps, operation: sm9.verify, ops_per_second: 88025}
      - {<<: *gaps, operation: sm9.enc_keygen, ops_per_second: 550718}
      - {<<: *gaps, operation: sm9.encap, ops_per_second: 238002}
      - {<<: *gaps, operation: sm9.decap, ops_per_second: 148262}
      - {<<: *gaps, operation: sm9.exch_keygen, ops_per_second: 550348}
      - {<<: *gaps, operation: sm9.exch_message, ops_per_second: 1137015}
      - {<<: *gaps, operation: sm9.exch_key, ops_per_second: 77997}

# The rows and columns in which the study of each table is printed. analysis/tables/paper_layout.py
# defines the keys.
layouts:
  table1:
    - row_headings: [Scheme, Algorithm]
      where: {variant: paper}
      rows:
        - {title: [SM9-IBS, KeyGen], where: {operation: sm9.sign_keygen},
           quoted: {cache: –, tables: P1, steps: –}}
        - {title: ["", Sign], where: {operation: sm9.sign}, quoted: {cache: –, tables: g, steps: –}}
        - {title: ["", Verify], where: {operation: sm9.verify},
           quoted: {cache: "h1, P", tables: "g, P2", steps: h1 → P → u ∥ t}}
        - {title: [SM9-IBE, KeyGen], where: {operation: sm9.enc_keygen},
           quoted: {cache: –, tables: P2, steps: –}}
        - {title: ["", Encap], where: {operation: sm9.encap},
           quoted: {cache: "h1, P", tables: "g, P1", steps: h1 → P → C ∥ w}}
        - {title: ["", Decap], where: {operation: sm9.decap}, quoted: {cache: –, tables: –, steps: –}}
        - {title: [SM9-KA, KeyGen], where: {operation: sm9.exch_keygen},
           quoted: {cache: –, tables: P2, steps: –}}
        - {title: ["", MsgExch], where: {operation: sm9.exch_message},
           quoted: {cache: "h1, P", tables: P1, steps: –}}
        - {title: ["", SKeyGen], where: {operation: sm9.exch_key},
           quoted: {cache: –, tables: g, steps: –}}
      note: >-
        Gain: the throughput of our implementation of GAPS (the variant "paper") over that without this
        one optimization, for a batch of N. For the cache, the identities were put into it beforehand.
      groups:
        - title: Cache (I)
          where: {workload: warm_cache}
          over: paper+id_cache=off
          columns:
            - {heading: Published, published: true, quoted: cache}
            - &warp_gain {heading: "Gain, N=32", where: {backend: cuda, batch: 32},
                          show: &gain ["{speedup:.2f}×"]}
            - &peak_gain {heading: "Gain, N=32,768", where: {backend: cuda, batch: 32768}, show: *gain}
            - &cpu_gain {heading: Gain on a CPU, where: {backend: cpu}, show: *gain}
        - title: Precomputation (II)
          where: {workload: default}
          over: paper+precompute=off
          columns:
            [{heading: Published, published: true, quoted: tables}, *warp_gain, *peak_gain, *cpu_gain]
        - title: Parallel steps (III)
          where: {workload: default}
          over: paper+steps=split
          columns:
            [{heading: Published, published: true, quoted: steps}, *warp_gain, *peak_gain, *cpu_gain]

  table2:
    - title: GAPS-GPU
      row_headings: [Scheme, Algorithm]
      where: {backend: cuda}
      rows: &algorithms
        - {title: [SM9-IBS, KeyGen], where: {operation: sm9.sign_keygen}}
        - {title: ["", Sign], where: {operation: sm9.sign}}
        - {title: ["", Verify], where: {operation: sm9.verify}}
        - {title: [SM9-IBE, KeyGen], where: {operation: sm9.enc_keygen}}
        - {title: ["", Encap], where: {operation: sm9.encap}}
        - {title: ["", Decap], where: {operation: sm9.decap}}
        - {title: [SM9-KA, KeyGen], where: {operation: sm9.exch_keygen}}
        - {title: ["", MsgExch], where: {operation: sm9.exch_message}}
        - {title: ["", SKeyGen], where: {operation: sm9.exch_key}}
      note: &peaks >-
        T is the highest median throughput, with its relative standard deviation. L is the latency at
        that batch size N.
      groups:
        - &published_peak
          title: Published
          published: true
          columns:
            - &throughput {heading: T (op/s), show: ["{ops_per_second:,.0f}", "±{rsd_percent:.2f}%"]}
            - &latency {heading: L (ms), show: ["{milliseconds:,.2f}"]}
            - &batch {heading: N, show: ["{batch:,.0f}"]}
        - &measured_peak
          title: Measured
          where: {variant: paper}
          note: &variants >-
            Measured is our implementation of the paper's methods, the variant "paper". Our fastest is
            "best".
          columns:
            - *throughput
            - *latency
            - *batch
            - &ratio {heading: Ratio, show: ["{ratio:sig}×"],
                      note: "Ratio: our speed over the paper's, which is from another machine."}
            - &scaled_ratio
              heading: Per SM and clock
              show: ["{ratio_per_sm_and_clock:sig}×"]
              note: "Per SM and clock: the ratio after dividing by each card's multiprocessors and clock."
        - title: Our fastest
          where: {variant: best}
          note: Our fastest keeps its buffers, whereas the paper's times include allocating them.
          columns: [*throughput]
    - title: GAPS-CPU (1 core)
      row_headings: [Scheme, Algorithm]
      rows: *algorithms
      note: *peaks
      groups:
        - {title: Published, published: true, where: {backend: cpu}, columns: [*throughput, *latency]}
        - {title: "Measured, {}", each: "on", where: {backend: library},
           columns: &cpu_columns [*throughput, {heading: L (ms), show: ["{milliseconds:sig}"]}, *ratio]}
        - {title: "Measured, our code", where: {backend: cpu, variant: paper}, note: *variants,
           columns: *cpu_columns}
        - {title: Our fastest, where: {backend: cpu, variant: best}, columns: [*throughput]}

  table4:
    - row_headings: [Operation]
      rows:
        - {title: Pairing, where: {operation: pairing}}
        - {title: G1 PM, where: {operation: g1.mul}}
        - {title: G1 fixed PM, where: {operation: g1.mul_fixed}}
        - {title: G2 PM, where: {operation: g2.mul}}
        - {title: G2 fixed PM, where: {operation: g2.mul_fixed}}
        - {title: GT Exp., where: {operation: gt.exp}}
        - {title: GT fixed Exp., where: {operation: gt.exp_fixed}}
      note: *peaks
      groups: &peak_groups
        - *published_peak
        - *measured_peak
        - {title: Our fastest, where: {variant: best}, columns: [*throughput, *scaled_ratio]}
    - title: Not in the paper
      row_headings: [Operation]
      rows: [{title: Fq Mul., where: {operation: fq.mul}}]
      groups: *peak_groups

  table5:
    - row_headings: [Type, Operation]
      rows:
        - {title: [e, Miller Loop (basic)],
           where: {operation: miller, variant: paper+miller=dense+miller_loop=binary}}
        - {title: ["", Miller Loop (Sec 4.2)], where: {operation: miller, variant: [paper, best]}}
        - {title: ["", Final Exp. (basic)], where: {operation: final_exp, variant: paper+final_exp=basic}}
        - {title: ["", Final Exp. (Sec 4.2)], where: {operation: final_exp, variant: [paper, best]}}
        - {title: ["", Pairing], where: {operation: pairing, variant: [paper, best]}}
        - {title: [G1, Scalar Mul. (basic)], where: {operation: g1.mul, variant: paper+scalar_mul=binary}}
        - {title: ["", Scalar Mul. (wNAF)], where: {operation: g1.mul, variant: paper+scalar_mul=wnaf}}
        - {title: ["", Scalar Mul. (Sec 4.3)], where: {operation: g1.mul, variant: [paper, best]}}
        - {title: [G2, Scalar Mul. (basic)], where: {operation: g2.mul, variant: paper+scalar_mul=binary}}
        - {title: ["", Scalar Mul. (wNAF)], where: {operation: g2.mul, variant: paper+scalar_mul=wnaf}}
        - {title: ["", Scalar Mul. (Sec 4.3)], where: {operation: g2.mul, variant: [paper, best]}}
        - {title: [GT, Scalar Exp. (basic)],
           where: {operation: gt.exp, variant: paper+scalar_mul=binary+gt_square=plain}}
        - {title: ["", Scalar Exp. (fast-sqr)], where: {operation: gt.exp, variant: paper+scalar_mul=binary}}
        - {title: ["", Scalar Exp. (Sec 4.3)], where: {operation: gt.exp, variant: [paper, best]}}
      note: A speed-up is over the operation's first row.
      groups:
        - title: Published
          published: true
          columns:
            - {heading: Latency (ms), show: ["{milliseconds:,.2f}"]}
            - &speedup {heading: Speed-up, show: *gain}
        - title: Measured
          where: {preset: paper}
          note: *variants
          columns:
            - &warp_latency {heading: Latency (ms), show: ["{milliseconds:sig}"]}
            - *speedup
            - *ratio
            - heading: In clock cycles
              show: ["{ratio_per_sm_and_clock:sig}×"]
              note: "In clock cycles: the ratio after dividing by each card's clock."
        - {title: Our fastest, where: {preset: best}, columns: [*warp_latency, *speedup]}

  table6:
    - row_headings: [Optimization, Source]
      rows:
        - {title: [Original, published], where: {variant: original}, published: true,
           show: &microseconds ["{microseconds:,.2f}"]}
        - {title: ["", measured], where: {variant: original}, show: &our_time ["{microseconds:sig}"]}
        - {title: [+ PTX-ISA, published], where: {variant: *step1}, published: true,
           show: &step ["{speedup:.1f}×"]}
        - {title: ["", measured], where: {variant: *step1}, show: *step}
        - {title: [+ Unrolled loop, published], where: {variant: *step2}, published: true, show: *step}
        - {title: ["", measured], where: {variant: *step2}, show: *step}
        - {title: [+ Inline function, published], where: {variant: *step3}, published: true, show: *step}
        - {title: ["", measured], where: {variant: *step3}, show: *step}
        - {title: [Overall, published], where: {variant: *step3}, published: true,
           show: &overall ["{overall:.1f}×"]}
        - {title: ["", measured], where: {variant: *step3}, show: *overall}
        - {title: [Result, published], where: {variant: *step3}, published: true, show: *microseconds}
        - {title: ["", measured], where: {variant: *step3}, show: *our_time}
      note: Original and Result are times in µs. Each step's speed-up is over the step above it.
      groups:
        - title: Fq
          columns:
            - {heading: Add., where: {operation: fq.add}}
            - {heading: Mul., where: {operation: fq.mul}}
            - {heading: Sqr., where: {operation: fq.sqr}}
        - title: Fq2
          columns:
            - {heading: Mul., where: {operation: fq2.mul}}
            - {heading: Sqr., where: {operation: fq2.sqr}}
        - title: Fq6
          columns:
            - {heading: Mul., where: {operation: fq6.mul}}
            - {heading: Sqr., where: {operation: fq6.sqr}}
        - title: Fq12 (GT)
          columns:
            - {heading: Mul., where: {operation: fq12.mul}}
            - {heading: Sqr., where: {operation: fq12.sqr}}
        - title: G1
          columns:
            - {heading: Add., where: {operation: g1.add}}
            - {heading: Dbl., where: {operation: g1.dbl}}
        - title: G2
          columns:
            - {heading: Add., where: {operation: g2.add}}
            - {heading: Dbl., where: {operation: g2.dbl}}
