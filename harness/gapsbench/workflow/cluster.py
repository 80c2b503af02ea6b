"""Supports a run on a cluster: finds its Snakemake profile, and describes the measured node."""

import os
import platform
import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from pydantic import BaseModel, Field

from gapsbench.build.build import Build
from gapsbench.common import paths
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine, setups
from gapsbench.results.schema import Machine, Setup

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
        raise InputError(
            "--profile slurm needs the package snakemake-executor-plugin-slurm, which is in "
            "gapsbench's extra `slurm`. ./run installs it on a host that has sbatch."
        )
    if not any(Path(folder, "sbatch").exists() for folder in os.get_exec_path()):
        raise InputError("--profile slurm needs sbatch on the PATH. Run it on a login node.")
    return paths.PROFILES / _SLURM


class Node(BaseModel):
    """A machine on which timed jobs run."""

    machine: Machine
    setups: dict[str, Setup]
    instructions: str  # The instruction set that all CPU code is compiled for there.
    # Only the measured units use IFMA, so the host that plans a run need not have it.
    has_ifma: bool = Field(default_factory=lambda: machine.has_extensions(*machine.IFMA))

    @classmethod
    def of_this_process(cls) -> "Node":
        found = machine.describe()
        return cls(machine=found, setups=setups.of_this_host(found), instructions=_instructions())

    @classmethod
    def of_this_job(cls) -> "Node":
        """The node of this cluster job. Slurm counts its cores, as the job may see only one."""
        found = machine.describe()
        if allotted := re.match(r"\d+", os.environ.get("SLURM_JOB_CPUS_PER_NODE", "")):
            found.cores = int(allotted[0])
        anywhere = {"allowed_cores": None, "device": None}  # The scheduler chooses these.
        own = {k: s.model_copy(update=anywhere) for k, s in setups.of_this_host(found).items()}
        return cls(machine=found, setups=own, instructions=_instructions())

    def usable(self) -> "Node":
        """Returns this node, if code that is compiled on this host suits it."""
        if self.instructions != _instructions():
            raise InputError(
                f"this host is {_instructions()}, and the node that would be measured is "
                f"{self.instructions}. Start the run on a host of that kind."
            )
        return self


def _instructions() -> str:
    has_mulx = machine.has_extensions(*machine.MULX)
    return f"{platform.machine()} with mulx" if has_mulx else platform.machine()


def require_instructions(builds: Iterable[Build]) -> None:
    """Keeps a job from starting code that this node's processor cannot run."""
    for build in builds:
        if missing := [x for x in build.target.extensions if not machine.has_extensions(x)]:
            raise JobError(
                f"{build.label} is compiled for {' and '.join(missing)}, which the processor of "
                f"{platform.node()} lacks. Give partitions whose nodes are of one kind."
            )


def require_planned(planned: Machine, planned_setups: dict[str, Setup], needs_gpu: bool) -> None:
    """Results are filed under the planned machine and setup, so a timed job runs on no other."""
    backend = "cuda" if needs_gpu else "cpu"
    here, setup = machine.describe(), planned_setups[backend]
    if here.cpu != planned.cpu or (needs_gpu and here.name != planned.name):
        raise JobError(
            f"it was planned for {planned.name}, but runs on {here.name}. Send all timed jobs to "
            "nodes of one kind, and start them with `reproduce --profile`."
        )
    found = (Node.of_this_process() if setup.device else Node.of_this_job()).setups
    for field, value in found[backend]:
        if field != "tolerance" and value != getattr(setup, field):
            raise JobError(
                f"it was planned where `{field}` is {getattr(setup, field)}, but here it is "
                f"{value}. Run again; on a cluster, with `--profile` and nodes of one kind."
            )
