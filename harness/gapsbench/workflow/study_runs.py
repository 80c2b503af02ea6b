"""Completes a planned study with what the run found: its code, chosen sizes and failures."""

from gapsbench.common.number_parsing import AUTO_BATCH
from gapsbench.host import toolchain
from gapsbench.results.findings import CEILING
from gapsbench.results.schema import Cell, Measured, StudyRow, StudyRun
from gapsbench.workflow.plan import Manifest, Plan, PlannedRow, PlannedStudy


def _is_measured(cell: Cell | None) -> bool:
    return cell is not None and isinstance(cell.result, Measured)


def profiled_sweeps(part: PlannedStudy) -> list[str]:
    rows = part.rows if part.run.view == "profile" else []
    return [row.sweep for row in rows if row.sweep and row.row.operation != CEILING]


def batches_to_profile(plan: Plan, name: str) -> set[int]:
    """The sizes that still need counters. A study profiles its largest measured size."""
    sweep, series = plan.sweeps[name], plan.series(plan.sweeps[name])

    def has_counters(batch: int) -> bool:
        """A cell that was measured again needs new counters. Runs' names sort by their time."""
        cell = series.cell(sweep.conditions, batch)
        profile = series.profile(sweep.conditions, batch)
        if not (cell and profile):
            return False
        return profile.run >= (plan.run_id if name in plan.renewed_profiles else cell.origin.run)

    largest = (
        max(
            (n for n in part.run.batches if _is_measured(series.cell(sweep.conditions, n))),
            default=0,
        )
        for part in plan.studies
        if name in profiled_sweeps(part)
    )
    return {batch for batch in largest if batch and not has_counters(batch)}


def of_study(plan: Plan, study: str) -> list[StudyRun]:
    """The runs of a study as they are to be stored, one for each back end."""
    return [_finished_run(plan, part) for part in plan.parts_of(study)]


def _finished_run(plan: Plan, part: PlannedStudy) -> StudyRun:
    run = part.run.model_copy(
        update={"rows": [_finished_row(plan, part, row) for row in part.rows]}
    )
    for row, name in zip(run.rows, (planned.sweep for planned in part.rows), strict=True):
        if name is None:
            continue
        if name in profiled_sweeps(part) and batches_to_profile(plan, name):
            row.not_profiled = _why_not_profiled(plan, name)
        sweep = plan.sweeps[name]
        if (report := plan.adapter_report(sweep)) and not report.failure:
            run.library = plan.library(sweep)
            source = f"It is {plan.adapters[sweep.unit].source}."
            run.notes = list(dict.fromkeys([*run.notes, source, *report.notes]))
    return run


def _why_not_profiled(plan: Plan, sweep: str) -> str | None:
    manifest, missing = plan.manifest("profile", sweep), toolchain.why_missing("ncu")
    if missing or not manifest.exists():
        return missing
    return Manifest.model_validate_json(manifest.read_bytes()).not_profiled


def _finished_row(plan: Plan, part: PlannedStudy, planned: PlannedRow) -> StudyRow:
    if planned.sweep is None:
        return planned.row
    sweep = plan.sweeps[planned.sweep]
    if obstacle := plan.obstacle(sweep):
        return planned.row.model_copy(update={"not_measured": obstacle})
    row = planned.row.model_copy(update={"code": plan.code(sweep)})
    if report := plan.adapter_report(sweep):
        row.variant = report.methods[sweep.inputs.layout.kernel]
        row.pairing_power = report.power_in(row.operation)
    series = plan.series(sweep)
    if sweep.conditions.interleaved:
        row.batches = sorted(cell.batch for cell in sweep.latest_cells(series)) or [1]
    elif (row.batches or part.run.batches) in ([], [AUTO_BATCH]):
        cells = sweep.automatic_cells(series) or sweep.latest_cells(series)
        row.batches = [cells[-1].batch if cells else 1]
    return row
