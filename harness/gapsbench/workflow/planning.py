"""From a study to a plan's builds, sweeps and searches."""

from gapsbench.build import build, sources
from gapsbench.build.build import Build
from gapsbench.build.libraries import UnavailableError
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks import adapters, folding
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code.disassembly import TOOLS
from gapsbench.machine_code.inspection import PlannedInspection
from gapsbench.results.findings import CEILING, COPY
from gapsbench.results.schema import Conditions, Setup, StudyRow, StudyRun
from gapsbench.service import server
from gapsbench.studies.study import Row, Study
from gapsbench.timing.sweep import Sweep, ThresholdSearch
from gapsbench.workflow.plan import Plan, PlannedRow, PlannedStudy

_CEILING = Row(CEILING, HELPER_VARIANT, Workload(), "kernel")
_COPY = Row(COPY, HELPER_VARIANT, Workload(), "end_to_end")
_CEILING_ITEMS = 2**13  # For each multiprocessor, so that all finish together.
_CEILING_BUDGET = 60
_OF_A_GPU = {"profile": "profiles a GPU", "issue": "times the instructions of a GPU"}
_TABLE_CHECK_ITEMS = 256  # A timed table is checked through a batch of this size.


def add_study(
    plan: Plan, name: str, study: Study, target: Target, quick: bool, source: str | None = None
) -> None:
    """On the target, and on the CPU engines that the study names."""
    rivals: dict[str, PlannedRow] = {}  # The GPU's rows, where the study seeks thresholds.
    if study.view in _OF_A_GPU and target.backend != "cuda":
        plan.left_out[name] = f"it {_OF_A_GPU[study.view]}, and this run has none."
        return
    if target.backend != "cuda" or study.cpu_only:
        study = study.model_copy(update={"ceiling": False})
    remarks = _add_inspection(plan, name, study, quick, source)
    for backend in study.backends(target.backend):
        sized = study.for_backend(backend, quick)
        kept = study.kept_operations(backend != "cuda", quick)
        planned = PlannedStudy(run=_empty_run(name, sized, backend, quick))
        planned.run.source = source
        setup = plan.setups["cuda" if backend == "cuda" else "cpu"]
        dropped = _dropped(study, kept, "quick run" if quick else "CPU")
        planned.run.remarks = study.caveats(backend) + remarks + dropped
        rows = sized.rows_on(backend)
        rows |= {_CEILING: None} if study.ceiling and backend == "cuda" else {}
        rows |= {_COPY: None} if study.has_copy_ceiling() and backend == "cuda" else {}
        for row, against in rows.items():
            is_wanted = row.operation in kept and sized.fixed_batches(row) != []
            if not is_wanted and row not in (_CEILING, _COPY):
                continue
            for threads in sized.thread_counts(backend, plan.machine.cores):
                stored = _stored_row(row, against, sized, threads, backend, setup)
                if row == _CEILING and plan.machine.gpu:
                    stored.batches = [_CEILING_ITEMS * plan.machine.gpu.multiprocessors]
                sweep = _add_sweep(plan, row, stored, backend, target)
                planned.rows.append(new := PlannedRow(row=stored, sweep=sweep))
                if backend == "cuda" and study.view == "threshold":
                    rivals[row.operation] = new
                if backend != "cuda" and rivals:
                    _add_search(plan, new, rivals[row.operation], study.for_backend("cuda", quick))
                elif sweep:
                    budgets = plan.sweeps[sweep].budgets
                    budget = _CEILING_BUDGET if row == _CEILING else study.budget
                    for size in stored.batches or sized.batch:
                        budgets[size] = max(budget, budgets.get(size, 0))
        if planned.rows or study.claims:
            plan.studies.append(planned)


def _dropped(study: Study, kept: set[str], where: str) -> list[str]:
    names = dict.fromkeys(row.operation for row in study.rows() if row.operation not in kept)
    return [f"To save time, the {where} leaves out {', '.join(names)}."] if names else []


def _add_inspection(
    plan: Plan, name: str, study: Study, quick: bool, source: str | None
) -> list[str]:
    """Returns why there is none, if the study wants one."""
    kept = study.kept_operations(False, quick)
    native = toolchain.native_architecture(plan.machine)
    wanted = [row for row in study.sass_rows(native) if row[0] in kept]
    lack = toolchain.why_missing(*TOOLS)
    if wanted and lack and not study.ceiling:  # A share of that still needs the counts in Fq.
        if study.view == "sass":
            plan.left_out[name] = lack
        return [f"There is no SASS: {lack}"]
    if wanted:
        planned = plan.inspections[name] = PlannedInspection.of(name, study.title or name, wanted)
        planned.source, planned.quick = source, quick
        planned.published = study.published if study.view == "sass" else None
        planned.remarks += _dropped(study, kept, "quick run")
        for needed in planned.builds():
            _add(plan, needed)
    return []


def _empty_run(name: str, study: Study, backend: str, quick: bool) -> StudyRun:
    library = catalog.libraries().get(backend)
    return StudyRun(
        name=name,
        title=study.title or name,
        view=study.view,
        backend=backend,
        library=library.title if library else None,
        quick=quick,
        batches=study.batch,
        rows=[],
        published=study.published,
        arms=study.arms(),
        claims=[claim.stored() for claim in study.claims],
    )


def _stored_row(
    row: Row, against: Row | None, study: Study, threads: int, backend: str, setup: Setup
) -> StudyRow:
    conditions = Conditions(
        workload=str(row.workload),
        timing=row.timing,
        threads=threads,
        links=catalog.operations()[row.operation].chain,
        seed=study.seed,
        repetitions=study.repetitions,
        load=row.load,
        setup=setup,
    )
    batches = [_TABLE_CHECK_ITEMS] if row.timing == "table" else study.fixed_batches(row)
    return StudyRow(
        operation=row.operation,
        variant="" if backend in catalog.libraries() else str(row.variant),
        conditions=conditions,
        code="",
        batches=batches,
        payload_bytes=row.workload.payload_bytes(row.operation),
        against=against.names() if against else None,
    )


def _add_sweep(plan: Plan, row: Row, stored: StudyRow, backend: str, main: Target) -> str | None:
    """An absent library gets no sweep, and its row the reason."""
    target = main if backend == "cuda" else Target.cpu()
    helpers = protocols.helpers_of(row.operation)
    if backend in catalog.libraries():
        try:
            adapter = adapters.adapter(backend, row.operation)
        except UnavailableError as error:
            stored.not_measured = str(error)
            return None
        unit = _add(plan, plan.adapters.setdefault(adapter.build.name, adapter).build)
        helpers += ["gt.exp"] * (row.operation == "pairing")  # To undo a fixed power.
    else:
        unit = _add(plan, build.unit(row.operation, row.variant, target))

    def helper(name: str) -> str:
        theirs = catalog.operations()[name].library
        return unit if theirs else _add(plan, build.unit(name, HELPER_VARIANT, target))

    program = cpu_unit = None
    if row.load:
        helpers.append(row.operation)  # It gives the replies that are due.
        program = _add(plan, server.program(target))
        if row.load.policy != "gpu":
            cpu_unit = _add(plan, build.unit(row.operation, row.variant, Target.cpu()))

    identity = [unit.encode(), (cpu_unit or "").encode(), repr(stored.conditions).encode()]
    key = f"{row.operation}-{sources.fingerprint(identity)}"
    if key not in plan.sweeps:
        plan.shared_builds.add(_add(plan, folding.library_build()))
        sweep = plan.sweeps[key] = Sweep(
            operation=row.operation,
            variant=stored.variant,
            backend=backend,
            conditions=stored.conditions,
            runner=_add(plan, build.runner(target)),
            unit=unit,
            helpers={name: helper(name) for name in helpers},
            server=program,
            cpu_unit=cpu_unit,
        )
        # Sweeps with the same inputs are one job, and share the reference's outputs.
        job = f"{row.operation}-service" if row.load else row.operation
        inputs = sources.fingerprint([repr(sweep.inputs).encode()])
        plan.measure_jobs.setdefault(f"{job}-{inputs}", []).append(key)
    return key


def _add_search(plan: Plan, cpu: PlannedRow, gpu: PlannedRow, study: Study) -> None:
    if cpu.sweep and gpu.sweep:
        search = ThresholdSearch(
            cpu=cpu.sweep, gpu=gpu.sweep, grid=study.batch, budget=study.budget
        )
        for searches in (plan.searches, cpu.searches, gpu.searches):
            searches.append(search)


def _add(plan: Plan, wanted: Build) -> str:
    return plan.builds.setdefault(wanted.name, wanted).name
