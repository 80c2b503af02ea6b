"""From studies to a plan, and from a plan to its finished run."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from gapsbench.common import paths
from gapsbench.common.errors import InputError, unknown
from gapsbench.common.progress import console
from gapsbench.host import machine, setups, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.runner import timeout
from gapsbench.studies import study_files
from gapsbench.studies.study import Study
from gapsbench.workflow import agenda, destination, engine, planning
from gapsbench.workflow.agenda import Agenda, Goal
from gapsbench.workflow.cluster import Node
from gapsbench.workflow.plan import Plan

_QUICK_FOLDER = "quick"


@dataclass(frozen=True)
class Request:
    studies: Mapping[str, Study]
    backend: str = "auto"
    quick: bool = False
    out: Path = Path()
    profile: Path | None = None
    architecture: int | None = None
    fresh: bool = False
    sources: Mapping[str, str] = field(default_factory=dict)  # Of the user's own studies.


def _planned(plan: Plan, request: Request, target: Target, names: Mapping[str, str]) -> Plan:
    """`names` has the name under which a study is stored, where that is not its own."""
    for name, study in request.studies.items():
        source = request.sources.get(name)
        planning.add_study(plan, names.get(name, name), study, target, request.quick, source)
    if len(plan.left_out) == len(request.studies):
        raise InputError("\n".join(plan.why_left_out()))
    return plan


def _plan_beside_stored_results(request: Request, node: Node, target: Target) -> Plan:
    """Plans so that no stored full run, and no study from another file, is replaced."""
    plan = Plan.empty(node.machine, request.out, node.setups)
    names = destination.names_in(plan.results, request.studies, request.sources)
    if request.quick and destination.has_full_run(plan.results, names):
        plan.subfolder = _QUICK_FOLDER
        names = destination.names_in(plan.results, request.studies, request.sources)
    _planned(plan, request, target, names)
    if untimed := setups.why_untimed(plan.uses_drafts()):
        lax = {key: own.model_copy(update={"tolerance": 1}) for key, own in node.setups.items()}
        plan = Plan.empty(node.machine, request.out, lax)
        plan.untimed = untimed
        console.print(f"{untimed}: this run checks the outputs, and keeps no time.")
        return _planned(plan, request, target, {})
    if plan.subfolder:
        console.print(f"A full run is stored, so this quick one goes to {plan.results.path}.")
    for name, stored in names.items():
        if stored != name:
            console.print(f"Another study is stored as {name}, so this one is {stored}.")
    return plan


@contextmanager
def _staging(request: Request, goal: Goal) -> Iterator[Agenda]:
    """For jobs that store no results, so that they need no machine's folder."""
    folder = request.out.absolute() / "results" / f".{goal}"
    engine.claim(folder)
    yield Agenda(work=folder / ".work", goal=goal, gpus=int(request.backend != "cpu"))
    shutil.rmtree(folder, ignore_errors=True)


def _detect(request: Request) -> Node:
    with _staging(request, "detected") as jobs:
        jobs.write()
        engine.run(jobs, request.profile)
        return Node.model_validate_json(jobs.node.read_bytes()).usable()


def _locate(request: Request) -> tuple[Node, Target]:
    """The machine that is to be measured, and what compiles for it."""
    backend, node = request.backend, Node.of_this_process()
    if request.profile:
        backend = "cpu" if backend == "cpu" else "cuda"
        toolchain.require_build_tools(backend)  # Before the wait in a queue.
        node = _detect(request)
    if request.architecture:
        backend, gpu = "cuda", node.machine.gpu
        if gpu and gpu.architecture != request.architecture:
            raise InputError(
                f"--arch is sm_{request.architecture}, but {gpu.name} is sm_{gpu.architecture}."
            )
    target, fallback = toolchain.choose_target(backend, node.machine)
    if fallback:
        console.print(f"{fallback}: measuring the CPU back end, at smaller sizes.")
    return node, target


def prepare(request: Request) -> tuple[Plan, Agenda]:
    """Refuses bad input before anything is built or written."""
    timeout.from_environment()
    plan = _plan_beside_stored_results(request, *_locate(request))
    for line in plan.why_left_out():
        console.print(line)
    if any(study.run.view == "profile" for study in plan.studies) and toolchain.why_missing("ncu"):
        console.print(f"There will be no counters: {toolchain.why_missing('ncu')}")
    engine.claim(plan.folder)
    if request.fresh:
        planning.renew_all(plan)
    planning.renew_ceiling(plan)
    jobs = plan.agenda()
    plan.write(jobs.work)
    jobs.write()
    return plan, jobs


def build(request: Request) -> None:
    """Compiles all that a run needs. Given the architecture, it asks for no GPU."""
    if architecture := request.architecture:
        toolchain.require_build_tools("cuda")
        toolchain.require_architectures([architecture])
        measured, target = machine.with_planned_gpu(architecture), Target.cuda(architecture)
    else:
        node, target = _locate(request)
        measured = node.machine
    plan = _planned(Plan.empty(measured, request.out), request, target, {})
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
    if jobs.news() == 1 and not plan.untimed:
        console.print("Everything is up to date: nothing to build or measure.")
    try:
        engine.run(jobs, request.profile)
    except KeyboardInterrupt:
        console.print(f"Interrupted. {engine.KEPT}")
        raise
    if plan.untimed:
        shutil.rmtree(plan.folder, ignore_errors=True)
        console.print("Every output that was checked is right. No result or table was changed.")
        return
    for name in dict.fromkeys([*(study.run.name for study in plan.studies), *plan.inspections]):
        print((plan.figures / f"{name}.md").read_text(encoding="utf-8"))
    console.print(f"Results: {plan.results.path}\nTables and figures: {plan.figures}")
    console.print(f"Report: {plan.figures / paths.REPORT}")


def agenda_for(config: Mapping[str, object], typed: Sequence[str]) -> Agenda:
    """The Snakefile's: the one that `reproduce` made, or a new one from `--config`.

    `typed` has the words after `--config`, since Snakemake reads a name such as 1_024 as a number.
    """
    if work := os.environ.get(agenda.VARIABLE):
        return Agenda.read(Path(work))
    settings: dict[str, object] = {"studies": "gaps", "backend": "auto", "out": "."}
    settings |= {"quick": False, "fresh": False}
    for key in config:
        if key not in settings:
            raise unknown("config key", key, settings)
    settings |= config
    for key, _, text in (word.partition("=") for word in typed):
        if key == "out" or (key in config and not isinstance(config[key], list)):
            settings[key] = text
    names, out = settings["studies"], Path(str(settings["out"])).expanduser()
    files = study_files.locate(
        [*map(str, names)] if isinstance(names, list) else str(names).split(",")
    )
    request = Request(
        study_files.load_all(files),
        str(settings["backend"]),
        toolchain.is_yes("quick", settings["quick"]),
        out,
        fresh=toolchain.is_yes("fresh", settings["fresh"]),
        sources=study_files.sources(files, out),
    )
    _, jobs = prepare(request)
    os.environ[agenda.VARIABLE] = str(jobs.work)  # For the jobs that an executor starts.
    return jobs
