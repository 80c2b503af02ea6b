"""Completes a planned study with what the run found: its code, searched sizes and failures."""

import statistics
from collections.abc import Iterator
from typing import NamedTuple

from gapsbench.host import toolchain
from gapsbench.results.findings import CEILING
from gapsbench.results.schema import Cell, Measured, Skipped, StudyRow, StudyRun
from gapsbench.timing import crossing
from gapsbench.timing.sweep import Sweep, ThresholdSearch
from gapsbench.workflow.plan import Manifest, Plan, PlannedRow, PlannedStudy


class ReplayedSearch(NamedTuple):
    batches: list[int]  # The sizes that the search asked for.
    is_complete: bool  # Whether a cell is stored for each of them.


def latency(cell: Cell | None) -> float | None:
    measured = cell.result if cell else None
    return statistics.median(measured.seconds) if isinstance(measured, Measured) else None


def replay_search(plan: Plan, search: ThresholdSearch) -> ReplayedSearch:
    """Runs a search for the threshold on the stored cells alone."""
    found = []

    def stored_latency(name: str) -> crossing.Latency:
        sweep = plan.sweeps[name]
        series = plan.series(sweep)

        def look_up(batch: int) -> float | None:
            found.append(sweep.settled(series, batch, search.budget))
            return latency(series.cell(sweep.conditions, batch))

        return look_up

    batches = crossing.search(stored_latency(search.cpu), stored_latency(search.gpu), search.grid)
    return ReplayedSearch(batches, all(found))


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
        max((n for n in part.run.batches if latency(series.cell(sweep.conditions, n))), default=0)
        for part in plan.studies
        if name in profiled_sweeps(part)
    )
    return {batch for batch in largest if batch and not has_counters(batch)}


def of_study(plan: Plan, study: str) -> list[StudyRun]:
    """The runs of a study as they are to be stored, one for each back end."""
    return [_finished_run(plan, part) for part in plan.parts_of(study)]


def _finished_run(plan: Plan, part: PlannedStudy) -> StudyRun:
    run = part.run.model_copy(update={"rows": [_finished_row(plan, row) for row in part.rows]})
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


def _finished_row(plan: Plan, planned: PlannedRow) -> StudyRow:
    if planned.sweep is None:
        return planned.row
    sweep = plan.sweeps[planned.sweep]
    if obstacle := plan.obstacle(sweep):
        return planned.row.model_copy(update={"not_measured": obstacle})
    row = planned.row.model_copy(update={"code": plan.code(sweep)})
    if report := plan.adapter_report(sweep):
        row.variant = report.methods[sweep.inputs.layout.kernel]
    if planned.searches:
        sizes = set(planned.searches[0].grid if sweep.backend == "cuda" else [])
        sizes.update(_disturbed_batches(plan, sweep))  # The table must show why a search ended.
        for search in planned.searches:
            if not plan.obstacle(plan.sweeps[search.cpu]):
                sizes.update(replay_search(plan, search).batches)
        row.batches = sorted(sizes)
        if not row.batches:
            row.not_measured = "the GPU was skipped at the first size, so nothing was sought"
    return row


def _disturbed_batches(plan: Plan, sweep: Sweep) -> Iterator[int]:
    for cell in plan.series(sweep).cells:
        is_of_this_run = (cell.conditions, cell.origin.run) == (sweep.conditions, plan.run_id)
        if is_of_this_run and isinstance(cell.result, Skipped) and cell.result.disturbed:
            yield cell.batch
