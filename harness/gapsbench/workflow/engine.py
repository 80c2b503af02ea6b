"""Has Snakemake do an agenda's jobs, shows their progress, and says what failed."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, cast

from gapsbench.common import paths, progress
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine
from gapsbench.workflow import agenda
from gapsbench.workflow.agenda import Agenda
from gapsbench.workflow.news import Listener

KEPT = "What was finished is kept: the same command goes on from there, unless it has --fresh."

_JOBS_LOCK = ".jobs.lock"  # Snakemake holds it, and may outlive a killed run by some seconds.
_FULL_BYTES = 2**20


def claim(folder: Path) -> None:
    """Keeps other runs out of the folder until this process ends, and clears an earlier one's."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / ".lock", os.O_CREAT | os.O_RDWR, 0o666)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with (folder / _JOBS_LOCK).open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
    except BlockingIOError as error:
        raise InputError(f"another run is using {folder}. Wait, or give another --out.") from error
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}.") from error
    shutil.rmtree(folder / ".work", ignore_errors=True)
    for part in folder.rglob(".*.part"):
        part.unlink(missing_ok=True)


def _end_group(leader: subprocess.Popen[bytes]) -> None:
    """What a dead job has left running would disturb the next run."""
    leader.wait()
    with suppress(ProcessLookupError):
        os.killpg(leader.pid, signal.SIGKILL)


def _snakemake(jobs: Agenda, profile: Path | None) -> Generator[bytes, None, None]:
    """Its output, and at last a CalledProcessError if it failed."""
    command = [sys.executable, "-P", "-m", "gapsbench.workflow.snakemake_process"]
    command += ["--snakefile", str(paths.SNAKEFILE.resolve()), "--scheduler", "greedy", "--nolock"]
    command += ["--profile", str(profile or "none")]
    command += [] if profile else ["--cores", str(machine.cores())]
    with (
        (jobs.work.parent / _JOBS_LOCK).open("a") as lock,
        subprocess.Popen(
            command,
            cwd=jobs.work,
            env=os.environ | agenda.environment() | {agenda.VARIABLE: str(jobs.work)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[lock.fileno()],
            process_group=0,
        ) as snakemake,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        reaper = threading.Thread(target=_end_group, args=[snakemake])
        reaper.start()
        output = cast(IO[bytes], snakemake.stdout)
        try:
            yield from iter(output.readline, b"")
        except BaseException:
            cast(IO[bytes], snakemake.stdin).close()
            output.read()
            raise
        finally:
            reaper.join()
    if snakemake.returncode:
        raise subprocess.CalledProcessError(snakemake.returncode, command)


def _cause(status: int, said: list[str]) -> str:
    if status < 0:
        return f"Snakemake stopped ({signal.strsignal(-status)})."
    first = next((i for i, line in enumerate(said) if re.search(r"Error\b|error:", line)), 0)
    return "\n  ".join(["the workflow failed:", *(line[:300] for line in said[first : first + 4])])


def run(jobs: Agenda, profile: Path | None = None) -> None:
    """With a profile, where that sends them. A failed run keeps its work folder."""
    log, said = jobs.work.parent / "workflow.log", list[str]()
    with (
        log.open("wb", buffering=0) as copy,
        progress.steps(jobs.news()) as steps,
        closing(_snakemake(jobs, profile)) as lines,
    ):
        listener, failure = Listener(jobs.logs, steps), None
        try:
            for raw in lines:
                with suppress(OSError):  # The job that meets the full disk says so.
                    copy.write(raw)
                said.append(line := raw.decode(errors="replace").rstrip())
                if not profile:
                    listener.hear(line)
                elif line.startswith("Finished job"):
                    listener.read_logs()
        except subprocess.CalledProcessError as error:
            failure = _cause(error.returncode, list(filter(None, said)))
        if profile:
            listener.read_logs()
    if failure:
        full = shutil.disk_usage(log.parent).free < _FULL_BYTES
        facts = [*(listener.failures() or [failure]), f"Workflow log: {log}"]
        facts += [f"The disk that holds {log.parent} is full."] * full
        raise JobError("\n".join([*facts, KEPT]))
    shutil.rmtree(jobs.work, ignore_errors=True)
