"""What a user asks a run to do, and the plan that answers it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gapsbench.common.errors import InputError, choose
from gapsbench.host import setups, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.runner import timeout
from gapsbench.studies import study_files
from gapsbench.studies.study import Study
from gapsbench.workflow import destination, planning
from gapsbench.workflow.cluster import Node
from gapsbench.workflow.plan import Plan

_QUICK_FOLDER = "quick"


@dataclass(frozen=True)
class Request:
    studies: Mapping[str, Study]
    backend: str = "auto"
    quick: bool = False
    fresh: bool = False
    out: Path = Path()
    sources: Mapping[str, str] = field(default_factory=dict)  # The files of the user's studies.
    left_to_full_run: Sequence[str] = ()
    architecture: int | None = None
    cluster_profile: Path | None = None  # The folder of a Snakemake profile.

    @classmethod
    def of(
        cls, names: Sequence[str], backend: str, quick: bool, fresh: bool, out: Path
    ) -> "Request":
        """Reads the studies that `names` stand for: papers, their tables, or YAML files."""
        files = study_files.locate(names)
        studies = study_files.load_all(files)
        located = (study_files.locate([name]) for name in names)
        named_alone = {study for found in located if len(found) == 1 for study in found}
        later = []
        # A quick run of a whole paper keeps only the tables and figures that the paper has.
        for name in sorted(studies.keys() - named_alone if quick else ()):
            if studies[name].full_run_only:
                later.append(name)
                del studies[name]
            elif studies[name].sass and studies[name].view != "sass":
                later.append(f"the machine code of {name}")
                studies[name].sass = []
        return cls(
            studies,
            choose("back end", backend, ["auto", *toolchain.BACKENDS]),
            quick,
            fresh,
            out,
            study_files.sources(files, out),
            later,
        )

    @classmethod
    def from_config(cls, config: Mapping[str, Any], typed: Sequence[str]) -> "Request":
        """Reads Snakemake's validated config. `typed` holds the words after `--config`."""
        out, studies = str(config["out"]), config["studies"]
        for word in typed:  # Snakemake reads a folder's name such as 1_024 as a number.
            if word.startswith("out="):
                out = word.removeprefix("out=")
        names = studies.split(",") if isinstance(studies, str) else [*map(str, studies)]
        quick, fresh = (toolchain.is_yes(key, config[key]) for key in ("quick", "fresh"))
        return cls.of(names, config["backend"], quick, fresh, Path(out).expanduser())


def choose_target(request: Request, node: Node) -> tuple[Target, str | None]:
    """What to compile for on that node, and the reason if `auto` falls back to the CPU."""
    backend, gpu = request.backend, node.machine.gpu
    if request.architecture and gpu and gpu.architecture != request.architecture:
        raise InputError(
            f"--arch is sm_{request.architecture}, but {gpu.name} is sm_{gpu.architecture}."
        )
    if request.architecture or (request.cluster_profile and backend != "cpu"):
        backend = "cuda"
    return toolchain.choose_target(backend, node.machine)


def add_studies(
    plan: Plan, request: Request, target: Target, stored_names: Mapping[str, str]
) -> Plan:
    """Adds the studies in `stored_names`, which maps each to the name that it is stored under."""
    for name, stored in stored_names.items():
        source = request.sources.get(name)
        planning.add_study(plan, stored, request.studies[name], target, request.quick, source)
    reasons = [f"{name} is left out: {why}" for name, why in plan.left_out.items()]
    if len(reasons) == len(stored_names):
        raise InputError("\n".join(reasons))
    plan.notices += reasons
    return plan


def make_plan(request: Request, node: Node | None = None, only: Collection[str] = ()) -> Plan:
    """Plans a run on a node, by default this host. Bad input is refused, and nothing is written.

    The plan replaces no stored full run, and no study that came from another file. With `only`,
    it holds just the studies that are stored under those names.
    """
    timeout.from_environment()
    node = node or Node.of_this_process()
    target, fallback = choose_target(request, node)
    plan = Plan.empty(node.machine, request.out, node.setups)
    plan.has_ifma = node.has_ifma
    names = destination.names_in(plan.results, request.studies, request.sources)
    if request.quick and destination.has_full_run(plan.results, names):
        plan.subfolder = _QUICK_FOLDER
        plan.notices.append(f"A full run is stored, so this quick one goes to {plan.results.path}.")
        names = destination.names_in(plan.results, request.studies, request.sources)
    names = {name: stored for name, stored in names.items() if stored in only or not only}
    for name, stored in names.items():
        if stored != name:
            study = request.studies[name]
            plan.notices.append(destination.notice_of_other_name(plan.results, name, study, stored))
    add_studies(plan, request, target, names)

    if untimed := setups.why_untimed(plan.uses_drafts()):
        lax = {key: own.model_copy(update={"tolerance": 1}) for key, own in node.setups.items()}
        plan = Plan.empty(node.machine, request.out, lax)
        plan.untimed, plan.scratch_folder, plan.has_ifma = untimed, ".checked", node.has_ifma
        plan.notices.append(f"{untimed}: this run checks the outputs, and keeps no time.")
        add_studies(plan, request, target, names)

    if fallback:
        plan.notices.insert(0, f"{fallback}: measuring the CPU back end, at smaller sizes.")
    if later := ", ".join(request.left_to_full_run):
        plan.notices.append(f"A quick run leaves out {later}. Name a study to run it whole.")
    if any(part.run.view == "profile" for part in plan.studies) and (
        missing := toolchain.why_missing("ncu")
    ):
        plan.notices.append(f"There will be no counters: {missing}")
    if request.fresh:
        plan.renew(plan.sweeps)
    return plan
