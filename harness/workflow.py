"""From studies to a plan, and from a plan to its finished run."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gapsbench import paths, records
from gapsbench.errors import InputError, unknown
from gapsbench.harness import agenda, engine, machine, pipes, planning, study_files, toolchain
from gapsbench.harness.agenda import Agenda, Goal
from gapsbench.harness.cluster import Node
from gapsbench.harness.plan import Plan
from gapsbench.harness.progress import console
from gapsbench.harness.study import Study
from gapsbench.harness.toolchain import Target
from gapsbench.records import Machine


@dataclass(frozen=True)
class Request:
    studies: Mapping[str, Study]
    backend: str = "auto"
    quick: bool = False
    out: Path = Path()
    profile: Path | None = None
    architecture: int | None = None


def _plan(request: Request, measured: Machine, target: Target) -> Plan:
    plan = Plan.empty(measured, request.out)
    for name, wanted in request.studies.items():
        planning.add_study(plan, name, wanted, target, request.quick)
    if len(plan.left_out) == len(request.studies):
        raise InputError("\n".join(plan.why_left_out()))
    return plan


@contextmanager
def _staging(request: Request, goal: Goal) -> Iterator[Agenda]:
    """For jobs that store no results, so that they need no machine's folder."""
    folder = request.out.absolute() / "results" / f".{goal}"
    engine.claim(folder)
    yield Agenda(work=folder / ".work", goal=goal, gpus=int(request.backend != "cpu"))
    shutil.rmtree(folder, ignore_errors=True)


def _detect(request: Request) -> Machine:
    with _staging(request, "detected") as jobs:
        jobs.write()
        engine.run(jobs, request.profile)
        return Node.model_validate_json(jobs.node.read_bytes()).usable()


def _locate(request: Request) -> tuple[Machine, Target]:
    """The machine that is to be measured, and what compiles for it."""
    backend, here = request.backend, machine.describe()
    if request.profile:
        backend = "cpu" if backend == "cpu" else "cuda"
        toolchain.require_for(backend)  # Before the wait in a queue.
        here = _detect(request)
    if request.architecture:
        backend = "cuda"
        if here.gpu and here.gpu.architecture != request.architecture:
            raise InputError(
                f"--arch is sm_{request.architecture}, but {here.gpu.name} is "
                f"sm_{here.gpu.architecture}."
            )
    target, fallback = toolchain.choose_target(backend, here)
    if fallback:
        console.print(f"{fallback}: measuring the CPU back end, at smaller sizes.")
    return here, target


def prepare(request: Request) -> tuple[Plan, Agenda]:
    """Refuses bad input before anything is built or written."""
    pipes.chosen_patience()
    plan = _plan(request, *_locate(request))
    for line in plan.why_left_out():
        console.print(line)
    if any(study.run.view == "profile" for study in plan.studies) and toolchain.lack("ncu"):
        console.print(f"There will be no counters: {toolchain.lack('ncu')}")
    engine.claim(plan.results.path)
    planning.renew_ceiling(plan)
    jobs = plan.agenda()
    plan.write(jobs.work)
    jobs.write()
    records.write(plan.results.machine_path, plan.machine)
    return plan, jobs


def build(request: Request) -> None:
    """Compiles all that a run needs. Given the architecture, it asks for no GPU."""
    if architecture := request.architecture:
        toolchain.require_for("cuda")
        toolchain.require_architectures([architecture])
        plan = _plan(request, machine.with_card(architecture), Target.cuda(architecture))
    else:
        plan = _plan(request, *_locate(request))
    if pending := plan.pending_builds():
        with _staging(request, "all_built") as jobs:
            jobs.builds = pending
            plan.write(jobs.work)
            jobs.write()
            engine.run(jobs, request.profile)


def reproduce(request: Request) -> None:
    if request.profile and request.architecture:
        build(request)  # It need not wait for a GPU node.
    plan, jobs = prepare(request)
    if jobs.news() == 1:
        console.print("Everything is up to date: nothing to build or measure.")
    try:
        engine.run(jobs, request.profile)
    except KeyboardInterrupt:
        console.print(f"Interrupted. {engine.KEPT}")
        raise
    for name in dict.fromkeys([*(study.run.name for study in plan.studies), *plan.inspections]):
        print((plan.figures / f"{name}.md").read_text(encoding="utf-8"))
    console.print(f"Results: {plan.results.path}\nTables and figures: {plan.figures}")
    console.print(f"Report: {plan.figures / paths.REPORT}")


def agenda_for(config: Mapping[str, object]) -> Agenda:
    """The Snakefile's: the one that `reproduce` made, or a new one from `--config`."""
    if work := os.environ.get(agenda.VARIABLE):
        return Agenda.read(Path(work))
    settings = {"studies": "gaps", "backend": "auto", "quick": False, "out": "."}
    for key in config:
        if key not in settings:
            raise unknown("config key", key, settings)
    settings |= config
    names = settings["studies"]
    request = Request(
        study_files.resolve(names if isinstance(names, list) else str(names).split(",")),
        str(settings["backend"]),
        str(settings["quick"]).lower() in ("true", "1", "yes", "on"),
        Path(str(settings["out"])),
    )
    _, jobs = prepare(request)
    os.environ[agenda.VARIABLE] = str(jobs.work)  # For the jobs that an executor starts.
    return jobs
