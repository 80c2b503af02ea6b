"""The two ends of the Snakemake workflow: preparing its plan, and running it with progress."""

import fcntl
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, cast

from gapsbench import paths, records
from gapsbench.errors import InputError, JobError, unknown
from gapsbench.files import write_whole
from gapsbench.harness import machine, planning, progress, study_files, toolchain
from gapsbench.harness.plan import Plan
from gapsbench.harness.study import Study

PLAN_FILE = "plan.json"

# Jobs tell their news on stderr in lines that start with these.
DOING, DONE, FAILED = "[doing] ", "[done] ", "[failed] "


def job_command() -> str:
    """The shell words that start gapsbench.jobs, also from a checkout that is not installed."""
    search = [str(paths.CHECKOUT)] if paths.CHECKOUT else []
    search += [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    environment = [f"PYTHONPATH={os.pathsep.join(search)}", f"GAPSBENCH_CACHE={paths.cache()}"]
    return shlex.join(["env", *environment, sys.executable, "-P", "-m", "gapsbench.jobs"])


def _claim(folder: Path) -> None:
    """Keeps other runs out of the folder until this process ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / ".lock", os.O_CREAT | os.O_RDWR, 0o666)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise InputError(f"another run is using {folder}. Wait, or give another --out.") from error
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}.") from error


def prepare(requests: Sequence[str], backend: str, quick: bool, out: Path) -> Plan:
    return prepare_studies(study_files.resolve(requests), backend, quick, out)


def prepare_studies(studies: Mapping[str, Study], backend: str, quick: bool, out: Path) -> Plan:
    """Refuses bad input before anything is built or written."""
    here = machine.describe()
    target, fallback = toolchain.choose_target(backend, here)
    if fallback:
        progress.console.print(f"{fallback}: measuring the CPU back end, at smaller sizes.")
    plan = Plan.empty(here, out)
    for name, wanted in studies.items():
        planning.add_study(plan, name, wanted, target, quick)
    left_out = [f"{name} is left out: {why}" for name, why in plan.left_out.items()]
    if len(left_out) == len(studies):
        raise InputError("\n".join(left_out))
    for line in left_out:
        progress.console.print(line)
    if any(study.run.view == "profile" for study in plan.studies) and toolchain.lack("ncu"):
        progress.console.print(f"There will be no counters: {toolchain.lack('ncu')}")
    _claim(plan.results.path)
    planning.renew_ceiling(plan)
    shutil.rmtree(plan.work, ignore_errors=True)
    write_whole(plan.work / PLAN_FILE, plan.model_dump_json())
    records.write(plan.results.machine_path, here)
    return plan


def plan_for(config: Mapping[str, object]) -> Plan:
    """The Snakefile's plan: the one that `reproduce` made, or a new one from `--config`."""
    if "plan" in config:
        return Plan.model_validate_json(Path(str(config["plan"])).read_bytes())
    settings = {"studies": "gaps", "backend": "auto", "quick": False, "out": "."}
    for key in config:
        if key not in settings:
            raise unknown("config key", key, settings)
    settings |= config
    studies = settings["studies"]
    return prepare(
        studies if isinstance(studies, list) else str(studies).split(","),
        str(settings["backend"]),
        str(settings["quick"]).lower() in ("true", "1", "yes", "on"),
        Path(str(settings["out"])),
    )


def run(plan: Plan) -> None:
    pending = plan.pending_builds() + plan.pending_sweeps()
    pending += plan.pending_inspections() + plan.pending_profiles()
    if not pending:
        progress.console.print("Everything is up to date: nothing to build or measure.")
    command = [
        *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(paths.SNAKEFILE.resolve())),
        *("--cores", str(machine.cores()), "--scheduler", "greedy", "--nolock"),
        *("--config", f"plan={PLAN_FILE}"),
    ]
    log = plan.results.path / "workflow.log"
    failures: list[str] = []
    with (
        log.open("w", encoding="utf-8") as output,
        progress.steps(len(pending) + 1) as steps,
        subprocess.Popen(
            command,
            cwd=plan.work,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as snakemake,
    ):
        for line in cast(IO[str], snakemake.stdout):
            output.write(line)
            if line.startswith(DOING):
                steps.doing(line.removeprefix(DOING).rstrip())
            elif line.startswith(DONE):
                steps.done(line.removeprefix(DONE).rstrip())
            elif line.startswith(FAILED):
                failures.append(line.removeprefix(FAILED).rstrip())
    shutil.rmtree(plan.work, ignore_errors=True)
    if snakemake.returncode:
        raise JobError("\n".join([*(failures or ["the workflow failed."]), f"Workflow log: {log}"]))


def run_and_print(plan: Plan) -> None:
    run(plan)
    for name in dict.fromkeys([*(study.run.name for study in plan.studies), *plan.inspections]):
        print((plan.figures / f"{name}.md").read_text(encoding="utf-8"))
    progress.console.print(f"Results: {plan.results.path}\nTables and figures: {plan.figures}")
