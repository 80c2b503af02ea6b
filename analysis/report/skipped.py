"""Makes the report's table of what was not measured, with the reasons."""

from collections.abc import Iterator, Sequence

import pandas as pd

from gapsbench.analysis.statistics.cells import SWEEP_KEYS
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.tables.columns import engine_names
from gapsbench.analysis.tables.table import Column, Table


def of_study(study: StudyResults) -> Iterator[tuple[str, str]]:
    """Yields each thing that a study left out, with the reason."""
    for remark in dict.fromkeys(remark for run in study.runs for remark in run.remarks):
        yield "", remark
    if not study.runs:
        return
    cells = study.cells.assign(on=engine_names(study.cells))
    for (on, why), rows in cells.groupby(["on", "not_measured"], sort=False):
        yield f"{', '.join(rows.operation.unique())} ({on})", str(why)
    for why in cells.not_profiled.dropna().unique():
        yield "the counters", why
    skipped = cells[cells.skipped.notna() & cells.not_measured.isna()]
    # Every disturbed cell is listed. A sweep that was cut short is listed once, where it ends.
    is_listed = skipped.disturbed | ~skipped.duplicated([*SWEEP_KEYS, "disturbed"])
    for row in skipped[is_listed].to_dict("records"):
        facts = (row[key] for key in ("variant", "workload", "on") if row[key] != "default")
        where = f"{'at' if row['disturbed'] else 'from'} {row['batch']:,}"
        yield f"{row['operation']} ({', '.join(facts)}), {where}", row["skipped"]


def table(studies: Sequence[StudyResults], left_out: dict[str, str]) -> Table:
    rows = [(name, "All of it", why) for name, why in left_out.items()]
    rows += [(study.name, *found) for study in studies for found in of_study(study)]
    columns = [Column("study", "Study"), Column("what", "What"), Column("why", "Why")]
    return Table("", columns, pd.DataFrame(rows, columns=[c.key for c in columns]), [])
