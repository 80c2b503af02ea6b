"""A run through a Snakemake profile: which profile, and which machine its timed jobs get."""

import os
import platform
import re
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel

from gapsbench import paths
from gapsbench.errors import InputError, JobError
from gapsbench.harness import machine
from gapsbench.records import Machine

_SLURM = "slurm"


def find_profile(text: str) -> Path:
    if text.strip().lower() != _SLURM:
        folder = Path(text).absolute()
        if not any(folder.glob("config*.yaml")) and not any(folder.glob("profile*.yaml")):
            raise InputError(
                f"--profile takes `slurm`, or a folder with a Snakemake profile's config.yaml: "
                f"not '{text}'. Start yours from {paths.PROFILES / _SLURM}."
            )
        return folder
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError("--profile slurm needs `pip install snakemake-executor-plugin-slurm`.")
    if not any(Path(folder, "sbatch").exists() for folder in os.get_exec_path()):
        raise InputError("--profile slurm needs sbatch on the PATH. Run it on a login node.")
    return paths.PROFILES / _SLURM


class Node(BaseModel):
    machine: Machine
    instructions: str  # What code is compiled for there.

    @classmethod
    def here(cls) -> "Node":
        """A job that has a node to itself may still be confined to one of its processors."""
        found = machine.describe()
        if allotted := re.match(r"\d+", os.environ.get("SLURM_JOB_CPUS_PER_NODE", "")):
            found.cores = int(allotted[0])
        return cls(machine=found, instructions=_instructions())

    def usable(self) -> Machine:
        if self.instructions != _instructions():
            raise InputError(
                f"this host is {_instructions()}, and the node that would be measured is "
                f"{self.instructions}. Start the run on a host of that kind."
            )
        return self.machine


def _instructions() -> str:
    return platform.machine() + " with mulx" * machine.has_mulx()


def require_planned(planned: Machine, needs_gpu: bool) -> None:
    """Results are filed under the planned machine, so a timed job runs on no other."""
    here = machine.describe()
    if here.cpu != planned.cpu or (needs_gpu and here.name != planned.name):
        raise JobError(
            f"it was planned for {planned.name}, but runs on {here.name}. Send all timed jobs to "
            "nodes of one kind, and start them with `reproduce --profile`."
        )
