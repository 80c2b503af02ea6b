"""Has Snakemake carry out a plan, shows its progress, and says what failed."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any, cast

from gapsbench.build import sources
from gapsbench.common import paths, progress
from gapsbench.common.errors import InputError, JobError
from gapsbench.common.files import write_atomically
from gapsbench.host import machine
from gapsbench.workflow import job_log
from gapsbench.workflow.plan import PLAN_VARIABLE, Plan

# Snakemake would read braces in a path as wildcards, so it reaches the user's folders by links.
OUT_LINK, CACHE_LINK = "out", "cache"

_KEPT = "What was finished is kept: the same command goes on from there, unless it has --fresh."
_JOBS_LOCK = ".jobs.lock"  # Snakemake holds it, and may outlive a killed run by some seconds.
_TARGET_RULES = ("all", "all_builds")  # These rules do no work.

Event = dict[str, Any]


def lock_folder(plan: Plan) -> None:
    """Keeps other runs out until this process ends, and removes the last run's logs and scratch.

    Snakemake's own lock would not do: it covers a working folder, and it outlasts a killed run.
    """
    folder = plan.folder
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
    for outdated in (plan.work, plan.logs):
        shutil.rmtree(outdated, ignore_errors=True)
    for part in folder.rglob(".*.part"):
        part.unlink(missing_ok=True)


def environment(plan: Plan) -> dict[str, str]:
    """The variables by which a job finds its plan, this package, the cache and other packages."""
    search = [str(paths.PACKAGE.parent)] if paths.CHECKOUT else []
    search += [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    return {
        PLAN_VARIABLE: str(plan.file),
        "PYTHONPATH": os.pathsep.join(dict.fromkeys(search)),
        "GAPSBENCH_CACHE": str(paths.cache()),
        "PYTHONIOENCODING": "utf-8:replace",  # A log is UTF-8 in any locale.
    }


def _working_folder(plan: Plan) -> Path:
    """Makes an empty folder for Snakemake, in the cache, which a cluster's nodes share."""
    folder = paths.cache() / "tools" / f"run-{sources.fingerprint([bytes(plan.folder)])}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / OUT_LINK).symlink_to(plan.out)
    (folder / CACHE_LINK).symlink_to(paths.cache())
    return folder


def _end_group(leader: subprocess.Popen[bytes]) -> None:
    """Ends what dead jobs have left running, which would disturb the next run."""
    leader.wait()
    with suppress(ProcessLookupError):
        os.killpg(leader.pid, signal.SIGKILL)


def _events(plan: Plan, arguments: Sequence[str], folder: Path) -> Generator[Event, None, None]:
    """Runs Snakemake and yields its events. Raises CalledProcessError at the end if it failed."""
    command = [sys.executable, "-P", "-m", "gapsbench.workflow.snakemake_process", *arguments]
    command += ["--snakefile", str(paths.SNAKEFILE.resolve())]
    with (
        (plan.folder / _JOBS_LOCK).open("a") as lock,
        plan.workflow_log.open("wb") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | environment(plan),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            pass_fds=[lock.fileno()],
            process_group=0,
        ) as snakemake,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        reaper = threading.Thread(target=_end_group, args=[snakemake])
        reaper.start()
        lines = cast(IO[bytes], snakemake.stdout)
        try:
            yield from map(json.loads, lines)
        except BaseException:
            cast(IO[bytes], snakemake.stdin).close()
            lines.read()
            raise
        finally:
            reaper.join()
    if snakemake.returncode:
        raise subprocess.CalledProcessError(snakemake.returncode, command)


def _follow(plan: Plan, events: Iterable[Event]) -> list[str]:
    """Shows each job's outcome. If Snakemake fails, returns the causes."""
    logs: dict[int, Path] = {}
    failed_jobs, errors = list[Path](), list[str]()
    try:
        with progress.steps(0) as steps:
            for event in events:
                kind = event.get("event")
                if kind == "run_info":
                    idle = sum(event["stats"].get(rule, 0) for rule in _TARGET_RULES)
                    steps.total = event["stats"]["total"] - idle
                elif kind == "job_info" and event["log"]:
                    logs[event["jobid"]] = plan.out / Path(*event["log"]).relative_to(OUT_LINK)
                    steps.doing(" ".join([event["rule_name"], *event["wildcards"].values()][:2]))
                elif kind == "job_finished" and event["job_id"] in logs:
                    steps.done(*job_log.outcomes(logs[event["job_id"]]))
                elif kind == "job_error":
                    failed_jobs.append(logs[event["jobid"]])
                elif event["level"] == "ERROR":
                    errors.append(event["message"])
    except subprocess.CalledProcessError as error:
        if error.returncode < 0:
            errors = [f"Snakemake stopped ({signal.strsignal(-error.returncode)})."]
        causes = [_failure_of_job(plan, log) for log in dict.fromkeys(failed_jobs)]
        return causes or ["\n".join(["the workflow failed.", *errors[:1]])]
    return []


def _failure_of_job(plan: Plan, log: Path) -> str:
    try:
        write_atomically(plan.work / "probe", bytes(2**20))
        cause = job_log.cause_of_failure(log)
    except OSError as error:  # On a full disk, the job could not log its error.
        cause = f"cannot write to {plan.folder}: {error.strerror}."
    return f"job {log.relative_to(plan.logs).with_suffix('')} failed: {cause}\nJob log: {log}"


def run(plan: Plan, targets: Sequence[str], profile: Path | None = None) -> None:
    """Makes Snakemake's targets, on this host or where the profile sends the jobs."""
    plan.write()
    folder = _working_folder(plan)
    where = [str(profile)] if profile else ["none", "--cores", str(machine.cores())]
    try:
        with closing(_events(plan, [*targets, "--profile", *where], folder)) as events:
            causes = _follow(plan, events)
    except KeyboardInterrupt:
        progress.console.print(f"Interrupted. {_KEPT}")
        raise
    if causes:
        raise JobError("\n".join([*causes, f"Workflow log: {plan.workflow_log}", _KEPT]))
    for finished in (folder, plan.work):
        shutil.rmtree(finished, ignore_errors=True)
