# For `gapsbench reproduce --profile slurm`: see docs/guides/cluster.md.
__use_yte__: true
__definitions__:
  - import os

executor: slurm
jobs: 64
local-cores: 2
latency-wait: 60  # A shared file system may show another node's files late.
slurm-status-command: squeue  # sacct needs an accounting database.
slurm-init-seconds-before-status-checks: 5

# One timed job at a time: two may add to the same file of samples.
resources:
  writers: 1

default-resources:
  mem_mb: 4000
  runtime: 30
  ?if os.environ.get("GAPSBENCH_ACCOUNT"):
    slurm_account: ?repr(os.environ["GAPSBENCH_ACCOUNT"])
  ?if os.environ.get("GAPSBENCH_CPU_PARTITION"):
    slurm_partition: ?repr(os.environ["GAPSBENCH_CPU_PARTITION"])

set-threads:
  sass: 4

set-resources:
  ?for rule in ("detect", "measure", "profile"):
    ?rule:
      slurm_extra: "'--exclusive'"
      mem_mb: 32000
      runtime: 60
      ?if os.environ.get("GAPSBENCH_GPU_PARTITION"):
        slurm_partition: ?repr(os.environ["GAPSBENCH_GPU_PARTITION"])
