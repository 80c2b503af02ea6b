"""From a study to a plan's builds, sweeps and searches."""

from gapsbench.harness import adapters, build, catalog, protocols, sources
from gapsbench.harness.build import Build
from gapsbench.harness.libraries import UnavailableError
from gapsbench.harness.plan import Plan, PlannedRow, PlannedStudy
from gapsbench.harness.study import Row, Study
from gapsbench.harness.sweep import Search, Sweep
from gapsbench.harness.toolchain import Target
from gapsbench.harness.variant import Variant
from gapsbench.records import Conditions, StudyRow, StudyRun

_HELPER = Variant("paper")  # Its kernels make the inputs and finish the round trips.
_TABLE_CHECK_ITEMS = 256  # A timed table is checked through a batch of this size.


def add_study(plan: Plan, name: str, study: Study, target: Target, quick: bool) -> None:
    """On the target, and on the CPU engines that the study names."""
    rivals: dict[str, PlannedRow] = {}  # The GPU's rows, where the study seeks thresholds.
    for backend in study.backends(target.backend):
        sized = study.sized(backend, quick)
        planned = PlannedStudy(run=_empty_run(name, sized, backend, quick))
        for row, against in sized.rows_on(backend).items():
            for threads in sized.thread_counts(backend, plan.machine.cores):
                stored = _stored_row(row, against, sized, threads, backend)
                sweep = _add_sweep(plan, row, stored, backend, target)
                planned.rows.append(new := PlannedRow(row=stored, sweep=sweep))
                if backend == "cuda" and study.view == "threshold":
                    rivals[row.operation] = new
                if backend != "cuda" and rivals:
                    _add_search(plan, new, rivals[row.operation], study.sized("cuda", quick))
                elif sweep:
                    budgets = plan.sweeps[sweep].budgets
                    for size in stored.batches or sized.batch:
                        budgets[size] = max(study.budget, budgets.get(size, 0))
        if planned.rows:
            plan.studies.append(planned)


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
    )


def _stored_row(
    row: Row, against: Row | None, study: Study, threads: int, backend: str
) -> StudyRow:
    conditions = Conditions(
        workload=str(row.workload),
        timing=row.timing,
        threads=threads,
        links=catalog.operations()[row.operation].chain,
        seed=study.seed,
        repetitions=study.repetitions,
    )
    return StudyRow(
        operation=row.operation,
        variant="" if backend in catalog.libraries() else str(row.variant),
        conditions=conditions,
        code="",
        batches=[_TABLE_CHECK_ITEMS] if row.timing == "table" else None,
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
        return unit if theirs else _add(plan, build.unit(name, _HELPER, target))

    identity = [unit.encode(), repr(stored.conditions).encode()]
    key = f"{row.operation}-{sources.fingerprint(identity)}"
    if key not in plan.sweeps:
        plan.sweeps[key] = Sweep(
            operation=row.operation,
            variant=stored.variant,
            backend=backend,
            conditions=stored.conditions,
            runner=_add(plan, build.runner(target)),
            unit=unit,
            helpers={name: helper(name) for name in helpers},
        )
    return key


def _add_search(plan: Plan, cpu: PlannedRow, gpu: PlannedRow, study: Study) -> None:
    if cpu.sweep and gpu.sweep:
        search = Search(cpu=cpu.sweep, gpu=gpu.sweep, grid=study.batch, budget=study.budget)
        for searches in (plan.searches, cpu.searches, gpu.searches):
            searches.append(search)


def _add(plan: Plan, wanted: Build) -> str:
    return plan.builds.setdefault(wanted.name, wanted).name
