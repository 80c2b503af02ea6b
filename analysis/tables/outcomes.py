"""Presents the outcome of `compare` for each operation, as a table and as JSON."""

import statistics
import textwrap
from dataclasses import dataclass

import pandas as pd

from gapsbench.analysis.statistics.verdict import BAND, CONFIDENCE, Speedup, Verdict
from gapsbench.analysis.tables.notes import ENERGY_METHOD, untimed_work_note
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
    cause: str | None = None  # The kind of fault, such as `crash` or `overrun`.
    untimed_work: tuple[list[str], list[str]] = ([], [])  # What a whole kernel's time leaves out.
    joules: tuple[list[float], list[float]] | None = None  # For one operation, in each measurement.
    no_energy: str | None = None  # The reason why there are none, if they were asked for.

    @property
    def joules_per_op(self) -> dict[str, float] | None:
        return self.joules and dict(zip("ab", map(statistics.median, self.joules), strict=True))

    @property
    def energy_ratio(self) -> float | None:
        """A's energy over B's."""
        return joules["a"] / joules["b"] if (joules := self.joules_per_op) else None

    @property
    def saves_energy(self) -> bool:
        """Whether each measurement of B is lower than each of A, by more than the band."""
        return self.joules is not None and max(self.joules[1]) < (1 - BAND) * min(self.joules[0])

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
            "cause": self.cause,
            "untimed": self.untimed,
            "untimed_work": dict(zip("ab", self.untimed_work, strict=True)),
            "joules_per_op": self.joules_per_op,
        }


def _change(a: int, b: int) -> str:
    return f"{a:,}" if a == b else f"{a:,} to {b:,} ({b - a:+,})"


def _row(outcome: Outcome) -> dict[str, object]:
    row = outcome.as_json() | {"interval": None}
    if (speedup := outcome.speedup) and outcome.rates:
        row |= {"interval": f"{speedup.low:.3f} to {speedup.high:.3f}"}
        row |= dict(zip("ab", outcome.rates, strict=True))
    if outcome.cause:
        row["verdict"] = f"wrong ({outcome.cause})"
    row |= {f"{side}_joules": joules for side, joules in (outcome.joules_per_op or {}).items()}
    if outcome.code:
        a, b = (code.totals() for code in outcome.code)
        row |= {k: _change(a[k], b[k]) if k in a and k in b else "unknown" for k in _CHANGES}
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
        Column("a_joules", "A (J/op)", "{:.3g}"),
        Column("b_joules", "B (J/op)", "{:.3g}"),
        Column("batch", "N", "{:,.0f}"),
        Column("rounds", "Rounds", "{:,.0f}"),
        *(Column(key, heading) for key, heading in _CHANGES.items()),
    ]
    # The command's error message has each fault in full.
    faults = [(o.operation, o.fault.splitlines()[0]) for o in outcomes if o.fault]
    findings = [f"{name}, {textwrap.shorten(line, 200, placeholder='…')}" for name, line in faults]
    if unchanged := [outcome.operation for outcome in outcomes if outcome.same_code]:
        findings.append(f"B changed no machine code of the GPU in {', '.join(unchanged)}.")
    findings += [
        f"{outcome.operation} is right on both sides, but has no time: {outcome.untimed}."
        for outcome in outcomes
        if outcome.untimed
    ]
    for outcome in outcomes:
        for side, work in zip("AB", outcome.untimed_work, strict=True):
            if work:
                findings.append(
                    untimed_work_note(f"In {outcome.operation}, {side}", " and ".join(work))
                )
        if outcome.no_energy:
            findings.append(f"{outcome.operation} has no energy: {outcome.no_energy}.")
    if any(outcome.speedup for outcome in outcomes):
        findings.append(
            "A against A: the ratio between two processes that both ran A, which shows the noise. "
            "N is the batch size, and a round times each process once."
        )
    if any(outcome.joules for outcome in outcomes):
        findings.append(ENERGY_METHOD)
    if any(outcome.speedup and outcome.verdict == "undecided" for outcome in outcomes):
        findings.append(
            f"Undecided: the interval crosses an edge of ±{BAND:.0%}. Try more --seconds."
        )
    data = pd.DataFrame(map(_row, outcomes), columns=[column.key for column in columns])
    return Table(title, columns, data, findings + notes)
