"""Nsight Compute: how it is called, and what it prints."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from gapsbench import paths
from gapsbench.errors import JobError
from gapsbench.findings import KernelCounters

_OF_PEAK = "avg.pct_of_peak_sustained_active"
_STALLS = (
    *("wait", "no_instruction", "math_pipe_throttle", "dispatch_stall", "long_scoreboard"),
    *("short_scoreboard", "branch_resolving", "not_selected", "lg_throttle", "mio_throttle"),
    *("imc_miss", "barrier", "membar", "drain", "sleeping", "misc"),
)

_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_PREFIXES = {"K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_DECIMAL_COMMA = re.compile(r"\d[\d. ]*,\d{1,2}")

_NO_PERMISSION = (
    "the driver keeps the counters from this user (ERR_NVGPUCTRPERM). Run as root, or have the "
    "nvidia module loaded with NVreg_RestrictProfilingToAdminUsers=0. A container needs "
    "--cap-add=SYS_ADMIN."
)


class NotProfiledError(JobError):
    """ncu gave no counters. The rest of a run goes on."""


def metrics(architecture: int) -> list[str]:
    multiplier = "fmaheavy" if architecture >= 86 else "fma"
    return [
        "gpu__time_duration.sum",
        "smsp__inst_executed.sum",
        "smsp__thread_inst_executed_per_inst_executed.ratio",
        f"sm__pipe_{multiplier}_cycles_active.{_OF_PEAK}",
        f"sm__pipe_alu_cycles_active.{_OF_PEAK}",
        f"sm__inst_executed_pipe_lsu.{_OF_PEAK}",
        f"smsp__issue_active.{_OF_PEAK}",
        f"sm__warps_active.{_OF_PEAK}",
        "sm__icc_request_hit_rate.pct",
        "l1tex__t_sector_hit_rate.pct",
        "lts__t_sector_hit_rate.pct",
        *(f"smsp__average_warps_issue_stalled_{why}_per_issue_active.ratio" for why in _STALLS),
    ]


def environment() -> dict[str, str]:
    """ncu makes folders in the home folder, so it gets one in the cache."""
    home = paths.cache() / "ncu"
    home.mkdir(parents=True, exist_ok=True)
    return {"LC_ALL": "C", "HOME": str(home)}


def command(ncu: str, architecture: int, log: Path) -> list[str]:
    """Goes before the runner. Its stdout is the runner's, so all of ncu's goes to the log."""
    return [
        *(ncu, "--clock-control", "none", "--kernel-name", "regex:^run_(items|teams|together)$"),
        *("--metrics", ",".join(metrics(architecture)), "--page", "raw", "--csv"),
        *("--log-file", str(log).replace("%", "%%")),
    ]


def _scale(unit: str) -> float:
    """To seconds, or to the unit without its prefix."""
    above, _, below = unit.replace("second", "s").replace("µ", "u").partition("/")

    def factor(name: str) -> float:
        return _SECONDS.get(name) or (_PREFIXES.get(name[:1], 1) if name[1:2].islower() else 1)

    return factor(above) / factor(below)


def _number(text: str, decimal_comma: bool) -> float | None:
    digits = re.sub(r"[\s'’" + ("." if decimal_comma else ",") + "]", "", text).replace(",", ".")  # noqa: RUF001
    return float(digits) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", digits) else None


def _entries(text: str) -> Iterator[tuple[str, str, str, str, str]]:
    """A launch's ID and kernel, and a metric's name, unit and value, from either page's layout."""
    lines = [line for line in text.lstrip("\ufeff").splitlines() if not line.startswith("==")]
    start = next(
        (i for i, line in enumerate(lines) if re.search(r'(^|,)"?Kernel Name', line)), None
    )
    units: dict[str, str] = {}
    for row in csv.DictReader(lines[start:] if start is not None else [], restval=""):
        launch = row.get("ID", ""), row["Kernel Name"]
        if "Metric Name" in row:
            if launch[0].isdecimal() and row["Metric Name"]:
                yield *launch, row["Metric Name"], row["Metric Unit"], row["Metric Value"]
        elif not any(launch):
            units = row
        elif launch[0].isdecimal():
            for name, value in row.items():
                if name and "__" in name:
                    yield *launch, name, units.get(name, ""), value


def parse(text: str) -> list[KernelCounters]:
    """One per launch."""
    if "ERR_NVGPUCTRPERM" in text:
        raise NotProfiledError(_NO_PERMISSION)
    entries = list(_entries(text))
    if not entries:
        said = re.findall(r"^==(?:ERROR|WARNING)== *(.*)", text, re.MULTILINE)
        raise NotProfiledError(f"ncu gave no counters. {' '.join(said)[:400]}".strip())
    decimal_comma = any(_DECIMAL_COMMA.fullmatch(value) for *_, value in entries)
    launches: dict[str, KernelCounters] = {}
    for launch, kernel, name, unit, value in entries:
        number = _number(value, decimal_comma)
        counters = launches.setdefault(launch, KernelCounters(name=kernel, metrics={}))
        counters.metrics[name] = None if number is None else number * _scale(unit)
    return list(launches.values())
