"""Builds the command line of Nsight Compute (ncu), and parses the counters in its log."""

import csv
import platform
import re
from collections import defaultdict
from pathlib import Path

from gapsbench.common import paths
from gapsbench.common.errors import JobError
from gapsbench.results.findings import INSTRUCTIONS, SECONDS, KernelCounters, combine_metrics

_OF_PEAK = "avg.pct_of_peak_sustained_active"
_STALLS = (
    *("wait", "no_instruction", "math_pipe_throttle", "dispatch_stall", "long_scoreboard"),
    *("short_scoreboard", "branch_resolving", "not_selected", "lg_throttle", "mio_throttle"),
    *("imc_miss", "barrier", "membar", "drain", "sleeping", "misc"),
)

_BLACKWELL = 100  # From this architecture on, there is no stall imc_miss.

_LAST_KERNEL = "end_of_profile"  # The runner launches this kernel after the batch.

_NO_PERMISSION = "the driver keeps the counters from this user (ERR_NVGPUCTRPERM)."
_PERMIT_ON_LINUX = (
    "Run as root, or have the nvidia module loaded with NVreg_RestrictProfilingToAdminUsers=0. "
    "A container needs --cap-add=SYS_ADMIN."
)
_PERMIT_UNDER_WSL = (
    "Under WSL2, Windows decides that: in the NVIDIA Control Panel, enable the developer settings, "
    "and allow all users access to the GPU performance counters."
)


class NotProfiledError(JobError):
    """Raised when ncu gives no counters. The rest of a run goes on."""


def metrics(architecture: int) -> list[str]:
    """The counters that a profile asks for on this architecture."""
    multiplier = "fmaheavy" if architecture >= 86 else "fma"
    stalls = [why for why in _STALLS if why != "imc_miss" or architecture < _BLACKWELL]
    return [
        SECONDS,
        INSTRUCTIONS,
        "smsp__thread_inst_executed_per_inst_executed.ratio",
        f"sm__pipe_{multiplier}_cycles_active.{_OF_PEAK}",
        f"sm__pipe_alu_cycles_active.{_OF_PEAK}",
        f"sm__inst_executed_pipe_lsu.{_OF_PEAK}",
        f"smsp__issue_active.{_OF_PEAK}",
        f"sm__warps_active.{_OF_PEAK}",
        "sm__icc_request_hit_rate.pct",
        "l1tex__t_sector_hit_rate.pct",
        "lts__t_sector_hit_rate.pct",
        *(f"smsp__average_warps_issue_stalled_{why}_per_issue_active.ratio" for why in stalls),
    ]


def environment() -> dict[str, str]:
    """Makes ncu print plain numbers, and keeps its folders out of the user's home folder."""
    home = paths.cache() / "ncu"
    home.mkdir(parents=True, exist_ok=True)
    return {"LC_ALL": "C", "HOME": str(home)}


def command(ncu: str, architecture: int, log: Path) -> list[str]:
    """The words to put before the runner, which starts the profile itself. ncu writes to `log`."""
    return [
        *(ncu, "--clock-control", "none", "--profile-from-start", "off"),
        *("--metrics", ",".join(metrics(architecture))),
        *("--csv", "--page", "raw", "--print-units", "base"),
        *("--log-file", str(log).replace("%", "%%")),
    ]


def failure(text: str) -> NotProfiledError:
    """The error for a log without counters, which quotes the reason that ncu gives."""
    if "ERR_NVGPUCTRPERM" in text:
        is_wsl = "microsoft" in platform.release().lower()
        advice = _PERMIT_UNDER_WSL if is_wsl else _PERMIT_ON_LINUX
        return NotProfiledError(f"{_NO_PERMISSION} {advice}")
    said = re.findall(r"^==(?:ERROR|WARNING)== *(.*)", text, re.MULTILINE)
    return NotProfiledError(f"ncu gave no counters. {' '.join(said)[:400]}".strip())


def _value(row: dict[str, str], name: str) -> float | None:
    """A metric's value, with a time in seconds. None if the card lacks it, or ncu says n/a."""
    text = row.get(name) or ""
    if not re.search(r"\d", text):
        return None
    try:
        return float(text) / 1e9 if name == SECONDS else float(text)
    except ValueError:
        raise NotProfiledError(f"ncu gave '{text[:40]}' for {name}, which is no number.") from None


def parse(text: str, architecture: int) -> list[KernelCounters]:
    """The counters of each kernel in a log, over all its launches."""
    table = [line for line in text.splitlines() if line.startswith('"')]
    if not table or "==ERROR==" in text:
        raise failure(text)
    if not (text.endswith("\n") and _LAST_KERNEL in table[-1]):
        raise NotProfiledError("the log of ncu is cut short.")
    launches = defaultdict(list)
    for row in csv.DictReader([table[0], *table[2:-1]]):  # Line 2 only names the units.
        values = {name: _value(row, name) for name in metrics(architecture)}
        launches[row["Kernel Name"]].append(values)
    if not launches:
        raise failure(text)
    return [
        KernelCounters(name=name, launches=len(rows), metrics=combine_metrics(rows))
        for name, rows in launches.items()
    ]
