"""The jobs of a run, which is all that the Snakefile knows of its plan."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from gapsbench.common import paths
from gapsbench.common.files import write_atomically

VARIABLE = "GAPSBENCH_WORK"  # Names the work folder to a Snakemake that is not to plan anew.
_FILE = "agenda.json"

Goal = Literal["reported", "all_measured", "all_built", "detected"]


class Agenda(BaseModel):
    """It is fixed before the first job: on a cluster, every job reads the Snakefile again."""

    work: Path
    goal: Goal = "reported"
    cores: int = 1  # Of the machine that is measured.
    gpus: int = 0  # Of a timed job.
    builds: list[str] = []
    timed: dict[str, list[str]] = {}  # Sweeps, by job.
    inspected: list[str] = []
    profiled: list[str] = []

    @classmethod
    def read(cls, work: Path) -> "Agenda":
        return cls.model_validate_json((work / _FILE).read_bytes())

    def write(self) -> None:
        write_atomically(self.work / _FILE, self.model_dump_json())

    @property
    def logs(self) -> Path:
        return self.work.parent / "logs"

    @property
    def node(self) -> Path:
        """Where the job `detect` leaves its answer."""
        return self.work.parent / "node.json"

    def clear_logs(self) -> None:
        """Called when the jobs start, so that a dry run leaves the last run's logs alone."""
        shutil.rmtree(self.logs, ignore_errors=True)
        self.logs.mkdir()

    def news(self) -> int:
        """How many finished steps its jobs tell of."""
        steps = len(self.builds) + len(self.inspected) + len(self.profiled)
        return steps + sum(map(len, self.timed.values())) + (self.goal in ("reported", "detected"))


def environment() -> dict[str, str]:
    """Lets a process in another folder find this package, its cache and the user's libraries."""
    search = [str(paths.PACKAGE.parent)] if paths.CHECKOUT else []
    search += [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    return {"PYTHONPATH": os.pathsep.join(search), "GAPSBENCH_CACHE": str(paths.cache())}


def job_command() -> str:
    settings = (f"{name}={value}" for name, value in environment().items())
    return shlex.join(["env", *settings, sys.executable, "-P", "-m", "gapsbench.workflow.jobs"])
