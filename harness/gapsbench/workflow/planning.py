"""Adds a study to a plan: its rows, and the builds, sweeps and searches that they need."""

from collections.abc import Iterator
from itertools import product

from gapsbench.build import build, sources
from gapsbench.build.build import Build
from gapsbench.build.libraries import UnavailableError
from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.checks import adapters, folding, pairing_powers
from gapsbench.common.number_parsing import AUTO_BATCH
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code.disassembly import TOOLS
from gapsbench.machine_code.inspection import PlannedInspection
from gapsbench.results.findings import CEILING, COPY
from gapsbench.results.schema import ECHO, Conditions, Setup, StudyRow, StudyRun
from gapsbench.service import server
from gapsbench.studies.study import GPU_ONLY_VIEWS, Row, Study
from gapsbench.timing.sweep import Sweep, ThresholdSearch
from gapsbench.workflow.plan import Plan, PlannedRow, PlannedStudy

_CEILING = Row(CEILING, Variant("paper"), Workload(), "kernel")
_COPY = Row(COPY, Variant("paper"), Workload(), "end_to_end")
_CEILING_ITEMS = 2**13  # Items per multiprocessor, so that all of them finish together.
_CEILING_BUDGET = 60
_TABLE_CHECK_ITEMS = 256  # A timed table is checked through a batch of this size.


def add_study(
    plan: Plan, name: str, study: Study, target: Target, quick: bool, source: str | None = None
) -> None:
    """Plans a study on the target's back end, and on the CPU engines that the study names."""
    if study.view in GPU_ONLY_VIEWS and target.backend != "cuda":
        plan.left_out[name] = f"it {GPU_ONLY_VIEWS[study.view]}, and this run has none."
        return
    if target.backend != "cuda" or study.cpu_only:
        study = study.model_copy(update={"ceiling": False})
    remarks = _add_inspection(plan, name, study, quick, source)
    if target.backend != "cuda" or study.cpu_only:
        on_gpu = dict.fromkeys(str(row.variant) for row in study.rows() if not row.runs_on("cpu"))
        remarks += [
            f"{name} is left out: it needs a GPU, and this run has none." for name in on_gpu
        ]
        if on_gpu and not (study.rows_on("cpu") or study.libraries or study.view == "sass"):
            plan.left_out[name] = "its kernels need a GPU, and this run has none."
            return
    for row in study.rows():
        if file := catalog.operations()[row.operation].file:
            plan.operation_files.add(file)
        if file := catalog.operations()[row.operation].curve_file:
            plan.curve_files.add(file)
    interleaved = study.view == "threshold" and target.backend == "cuda"
    backends = study.backends(target.backend)
    for backend in backends:
        # A claim that compares a GPU with a CPU needs the same sizes on both.
        sized = study.for_backend(backends[0] if study.claims else backend, quick)
        on_cpu = backend != "cuda" if backends[0] == "cuda" else None
        kept = study.kept_operations(backend != "cuda", quick)
        part = PlannedStudy(run=_empty_run(name, sized, backend, quick, source))
        dropped = _remark_on_dropped(study, kept, "quick run" if quick else "CPU")
        part.run.remarks = study.caveats(backend) + remarks + dropped
        for row, stored in _rows(plan, sized, backend, kept, on_cpu):
            stored.conditions = stored.conditions.model_copy(update={"interleaved": interleaved})
            planned = PlannedRow(row=stored, sweep=_add_sweep(plan, row, stored, backend, target))
            part.rows.append(planned)
            if planned.sweep and (backend == "cuda" or not interleaved):
                budgets = plan.sweeps[planned.sweep].budgets
                budget = _CEILING_BUDGET if row == _CEILING else study.budget
                for size in stored.batches or sized.batch:
                    budgets[size] = max(budget, budgets.get(size, 0))
        if part.rows or study.claims:
            plan.studies.append(part)
    if interleaved:
        _add_searches(plan, plan.parts_of(name), study.budget)
    _join_jobs_that_take_turns(plan, name)


def _rows(
    plan: Plan, study: Study, backend: str, kept: set[str], on_cpu: bool | None
) -> Iterator[tuple[Row, StudyRow]]:
    """Each row of a study on one back end, with the form in which it is stored."""
    rows = {
        row: against
        for row, against in study.rows_on(backend).items()
        if row.operation in kept and study.fixed_batches(row, on_cpu) != []
    }
    if backend == "cuda" and study.ceiling:
        rows[_CEILING] = None
    if backend == "cuda" and study.has_copy_ceiling():
        rows[_COPY] = None
    setup = plan.setups["cuda" if backend == "cuda" else "cpu"]
    for row, against in rows.items():
        counts = study.thread_counts(backend, plan.machine.cores)
        for threads in [1] if row.variant.whole_kernel else counts:
            stored = _stored_row(row, against, study, threads, backend, setup)
            is_table = row.timing == "table"
            stored.batches = [_TABLE_CHECK_ITEMS] if is_table else study.fixed_batches(row, on_cpu)
            if row == _CEILING and plan.machine.gpu:
                stored.batches = [_CEILING_ITEMS * plan.machine.gpu.multiprocessors]
            yield row, stored


def _remark_on_dropped(study: Study, kept: set[str], where: str) -> list[str]:
    names = dict.fromkeys(row.operation for row in study.rows() if row.operation not in kept)
    return [f"To save time, the {where} leaves out {', '.join(names)}."] if names else []


def _add_inspection(
    plan: Plan, name: str, study: Study, quick: bool, source: str | None
) -> list[str]:
    """Plans the reading of a study's machine code. Returns a remark if the tools are missing."""
    kept = study.kept_operations(False, quick)
    native = toolchain.native_architecture(plan.machine)
    wanted = [row for row in study.sass_rows(native) if row[0] in kept]
    missing = toolchain.why_missing(*TOOLS)
    # A share of the ceiling needs the counts of operations in Fq, which need no such tool.
    if wanted and missing and not study.ceiling:
        if study.view == "sass":
            plan.left_out[name] = missing
        return [f"There is no SASS: {missing}"]
    if wanted:
        planned = plan.inspections[name] = PlannedInspection.of(
            name, study.title or name, wanted, plan.machine.gpu
        )
        planned.source, planned.quick = source, quick
        planned.published = study.published if study.view == "sass" else None
        planned.remarks += _remark_on_dropped(study, kept, "quick run")
        for needed in planned.builds():
            _add_build(plan, needed)
    return []


def _empty_run(name: str, study: Study, backend: str, quick: bool, source: str | None) -> StudyRun:
    library = catalog.libraries().get(backend)
    return StudyRun(
        name=name,
        source=source,
        title=study.title or name,
        view=study.view,
        backend=backend,
        library=library.title if library else None,
        quick=quick,
        batches=[size for size in study.batch if size != AUTO_BATCH],
        rows=[],
        published=study.published,
        arms=study.arms(),
        claims=study.stored_claims(),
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
        energy=study.energy,
        setup=setup,
    )
    curve = catalog.operations()[row.operation].curve or catalog.DEFAULT_CURVE
    return StudyRow(
        operation=row.operation,
        variant="" if backend in catalog.libraries() else str(row.variant),
        conditions=conditions,
        code="",
        payload_bytes=row.workload.payload_bytes(row.operation),
        against=against.names() if against else None,
        curve=None if curve == catalog.DEFAULT_CURVE else curves()[curve].title or curve,
    )


def _add_sweep(plan: Plan, row: Row, stored: StudyRow, backend: str, main: Target) -> str | None:
    """Returns the sweep's name. If its library is not installed, the row gets the reason."""
    cpu = Target.cpu(plan.has_ifma)
    target = main if backend == "cuda" else cpu
    helpers = protocols.helpers_of(row.operation)
    if backend in catalog.libraries():
        try:
            adapter = adapters.adapter(backend, row.operation)
        except UnavailableError as error:
            stored.not_measured = str(error)
            return None
        unit = _add_build(plan, plan.adapters.setdefault(adapter.build.name, adapter).build)
        if exponentiation := pairing_powers.undoing_operation(row.operation):
            helpers.append(exponentiation)
    else:
        unit = _add_build(plan, build.unit(row.operation, row.variant, target))

    def helper(name: str) -> str:
        """The unit of an operation that makes the inputs, or checks the outputs."""
        is_in_adapter = catalog.operations()[name].library
        return unit if is_in_adapter else _add_build(plan, build.unit(name, HELPER_VARIANT, target))

    program = cpu_unit = None
    if row.load:
        helpers.append(row.operation)  # The helper computes the expected replies.
        program = _add_build(plan, server.program(target))
        if row.load.policy not in ("gpu", ECHO):
            cpu_unit = _add_build(plan, build.unit(row.operation, row.variant, cpu))

    key_parts = [unit.encode(), (cpu_unit or "").encode(), repr(stored.conditions).encode()]
    key = f"{row.operation}-{sources.fingerprint(key_parts)}"
    if key not in plan.sweeps:
        plan.fold_build = plan.fold_build or _add_build(plan, folding.library_build())
        sweep = plan.sweeps[key] = Sweep(
            operation=row.operation,
            variant=stored.variant,
            backend=backend,
            conditions=stored.conditions,
            runner=_add_build(plan, build.runner(target)),
            unit=unit,
            helpers={name: helper(name) for name in helpers},
            server=program,
            cpu_unit=cpu_unit,
        )
        plan.measure_jobs.setdefault(_job_of(sweep), []).append(key)
    return key


def _job_of(sweep: Sweep) -> str:
    """Sweeps with the same inputs are one job on the GPU, and one on the CPU.

    The loads of one job must also share their server's program. Operations that are loaded
    together are one job.
    """
    load, name = sweep.conditions.load, sweep.operation
    shared = repr((sweep.inputs, sweep.backend == "cuda", sweep.conditions.interleaved))
    if load and load.together:
        name, shared = "together", repr((load.together, sweep.conditions.seed))
    if load:
        name += f"-service-{sweep.backend}"
    return f"{name}-{sources.fingerprint([shared.encode()])}"


def _join_jobs_that_take_turns(plan: Plan, study: str) -> None:
    """Makes one job of those that hold a study's cells on the CPU, or its interleaved ones."""

    def takes_turns(sweep: Sweep) -> bool:
        return sweep.conditions.interleaved or not (sweep.backend == "cuda" or sweep.server)

    names = (row.sweep for part in plan.parts_of(study) for row in part.rows if row.sweep)
    jobs = sorted({plan.measure_job_of(name) for name in names if takes_turns(plan.sweeps[name])})
    if len(jobs) > 1:
        joined = f"in-turns-{sources.fingerprint(job.encode() for job in jobs)}"
        plan.measure_jobs[joined] = [name for job in jobs for name in plan.measure_jobs.pop(job)]


def _add_searches(plan: Plan, parts: list[PlannedStudy], budget: float) -> None:
    """Sets each variant on the GPU against itself on the CPU, and against each library."""
    gpu_part, *cpu_parts = parts
    for gpu, cpu in product(gpu_part.rows, (row for part in cpu_parts for row in part.rows)):
        same = cpu.row.operation == gpu.row.operation and cpu.row.variant in ("", gpu.row.variant)
        if same and cpu.sweep and gpu.sweep:
            plan.searches.append(
                ThresholdSearch(
                    cpu=cpu.sweep, gpu=gpu.sweep, grid=gpu_part.run.batches, budget=budget
                )
            )


def _add_build(plan: Plan, wanted: Build) -> str:
    return plan.builds.setdefault(wanted.name, wanted).name
