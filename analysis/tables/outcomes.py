"""Presents the outcome of `compare` for each operation, as a table and as JSON."""

from dataclasses import dataclass

import pandas as pd

from gapsbench.analysis.statistics.verdict import BAND, CONFIDENCE, Speedup, Verdict
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import MachineCode

_CHANGES = {"instructions": "Instructions", "registers": "Registers", "spill_bytes": "Spills (B)"}


@dataclass
class Outcome:
    """What `compare` found for one operation. Each pair holds the values of A and of B."""

    operation: str
    speedup: Speedup | None = None  # None if a side is wrong, or could not be timed.
    fault: str | None = None  # Says which side is wrong, and how.
    batch: int | None = None
    rounds: int | None = None
    rates: tuple[float, float] | None = None  # Operations per second.
    code: tuple[MachineCode, MachineCode] | None = None
    untimed: str | None = None  # The reason why two correct sides could not be timed.

    @property
    def verdict(self) -> Verdict:
        if self.speedup:
            return self.speedup.verdict
        return "undecided" if self.untimed else "wrong"

    @property
    def same_code(self) -> bool | None:
        return self.code[0].digest == self.code[1].digest if self.code else None

    def as_json(self) -> dict[str, object]:
        speedup = self.speedup
        return {
            "operation": self.operation,
            "verdict": self.verdict,
            "speedup": speedup and speedup.value,
            "interval": speedup and [speedup.low, speedup.high],
            "noise": speedup and speedup.noise,
            "batch": self.batch,
            "rounds": self.rounds,
            "ops_per_second": self.rates and dict(zip("ab", self.rates, strict=True)),
            "sass": self.code and {"a": self.code[0].totals(), "b": self.code[1].totals()},
            "same_code": self.same_code,
            "fault": self.fault,
            "untimed": self.untimed,
        }


def _change(a: int, b: int) -> str:
    return f"{a:,}" if a == b else f"{a:,} to {b:,} ({b - a:+,})"


def _row(outcome: Outcome) -> dict[str, object]:
    row = outcome.as_json() | {"interval": None}
    if (speedup := outcome.speedup) and outcome.rates:
        row |= {"interval": f"{speedup.low:.3f} to {speedup.high:.3f}"}
        row |= dict(zip("ab", outcome.rates, strict=True))
    if outcome.code:
        a, b = (code.totals() for code in outcome.code)
        row |= {key: _change(a[key], b[key]) for key in _CHANGES}
    return row


def table(title: str, outcomes: list[Outcome], notes: list[str]) -> Table:
    columns = [
        Column("operation", "Operation"),
        Column("verdict", "Verdict"),
        Column("speedup", "Speed-up", "{:.3f}×"),
        Column("interval", f"{CONFIDENCE:.0%} interval"),
        Column("noise", "A against A", "{:.3f}×"),
        Column("a", "A (op/s)", "{:,.0f}"),
        Column("b", "B (op/s)", "{:,.0f}"),
        Column("batch", "N", "{:,.0f}"),
        Column("rounds", "Rounds", "{:,.0f}"),
        *(Column(key, heading) for key, heading in _CHANGES.items()),
    ]
    findings = [f"{outcome.operation}, {outcome.fault}" for outcome in outcomes if outcome.fault]
    if unchanged := [outcome.operation for outcome in outcomes if outcome.same_code]:
        findings.append(f"B changed no machine code of the GPU in {', '.join(unchanged)}.")
    findings += [
        f"{outcome.operation} is right on both sides, but has no time: {outcome.untimed}."
        for outcome in outcomes
        if outcome.untimed
    ]
    if any(outcome.speedup and outcome.verdict == "undecided" for outcome in outcomes):
        findings.append(
            f"Undecided: the interval crosses an edge of ±{BAND:.0%}. Try more --seconds."
        )
    data = pd.DataFrame(map(_row, outcomes), columns=[column.key for column in columns])
    return Table(title, columns, data, findings + notes)
