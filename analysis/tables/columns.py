"""Defines the columns that the tables of many views have, and computes their values."""

import pandas as pd

from gapsbench.analysis.tables.table import Column

PAPER_LABEL = Column("label", "In the paper")
OPERATION = Column("operation", "Operation")
VARIANT = Column("variant", "Variant")
ENGINE = Column("on", "On")
TIMING = Column("timing", "Timing")
BATCH = Column("batch", "N", "{:,.0f}")
RATE = Column("ops_per_second", "Measured (op/s)", "{:,.0f}")
PUBLISHED_RATE = Column("published_ops_per_second", "Published (op/s)", "{:,.0f}")
RSD = Column("rsd_percent", "RSD", "±{:.2f}%")
ROUGH_RSD = Column("rsd_percent", "RSD", "±{:.1f}%")
SPEEDUP = Column("speedup", "Speed-up", "{:.2f}×")
MULTIPLIES = Column("multiplies", "Multiplies", "{:,.0f}")
SHARE_OF_CEILING = Column("share", "Share of ceiling", "{:.1f}%")
STATUS = Column("status", "Status")


def workload(rows: pd.DataFrame) -> Column:
    """Returns the column of workloads, which is printed only if some row has a special one."""
    return Column("workload", "Workload").printed_if(any(rows.workload != "default"))


def energy(rows: pd.DataFrame) -> list[Column]:
    """Returns the column of energies, if any row has one."""
    return [Column("joules_per_op", "J/op", "{:.3g}")] if rows.joules_per_op.notna().any() else []


def rate_text(value: float) -> str:
    """Writes a rate with three digits and an SI prefix, such as 88.0 k."""
    for factor, unit in ((1e9, " G"), (1e6, " M"), (1e3, " k"), (1, "")):
        if (scaled := float(f"{value:.3g}") / factor) >= 1:
            return f"{scaled:#.3g}".rstrip(".") + unit
    return f"{value:.3g}"


def csv_only(*keys: str) -> list[Column]:
    return [Column(key, "") for key in keys]


def engine_names(cells: pd.DataFrame) -> list[str]:
    """Names the engine that ran each cell: the GPU, our CPU code or a library, with its threads."""
    names = cells.library.fillna(cells.backend.map({"cuda": "GPU", "cpu": "CPU"}))
    return [
        f"{name}, {threads} threads" if threads > 1 else name
        for name, threads in zip(names, cells.threads, strict=True)
    ]


def with_common_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Adds the values of ENGINE, STATUS and RSD, and the median time in milliseconds."""
    status = cells.skipped.map(lambda _: "skipped", na_action="ignore").astype(object)
    status = status.fillna(cells.untimed_work.map("{} not timed".format, na_action="ignore"))
    return cells.assign(
        on=engine_names(cells),
        status=status.where(cells.not_measured.isna(), "not measured"),
        rsd_percent=cells.rsd * 100,
        milliseconds=cells.median_seconds * 1e3,
    )
