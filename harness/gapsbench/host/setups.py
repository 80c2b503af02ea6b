"""Reads how the machine is set up for timing, and whether times taken now may be stored."""

import os
import shlex
from contextlib import suppress
from itertools import groupby

from gapsbench.common.errors import InputError
from gapsbench.host import machine
from gapsbench.host.clocks import Clocks
from gapsbench.results.schema import DEFAULT_TOLERANCE, Machine, Setup

_LAUNCHER, _TOLERANCE = "GAPSBENCH_LAUNCHER", "GAPSBENCH_TOLERANCE"


def launcher() -> list[str]:
    """The command that the user wants the runner to be started by, such as a sanitizer."""
    try:
        return shlex.split(os.environ.get(_LAUNCHER, ""))
    except ValueError as error:
        raise InputError(f"{_LAUNCHER} cannot be split into words: {error}.") from error


def why_untimed(is_draft: bool) -> str | None:
    """Why a time would not show the code's speed, if so. The outputs can still be checked."""
    if launcher():
        return f"{_LAUNCHER} is set, and a launcher changes the speed"
    return "GAPSBENCH_DRAFT is set, and a draft runs slower" if is_draft else None


def tolerance() -> float:
    """The share of a sample's time that other work may take."""
    if not (text := os.environ.get(_TOLERANCE, "").strip()):
        return DEFAULT_TOLERANCE
    with suppress(ValueError):
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 < share <= 1:
            return share
    raise InputError(f"{_TOLERANCE} must be above 0 and at most 1, or 100%: not '{text[:40]}'.")


def _allowed_cores() -> str:
    """The cores that this process may use, as `taskset -c` takes them: 0-3,8."""
    ranges = []
    numbered = enumerate(sorted(os.sched_getaffinity(0)))
    for _, run in groupby(numbered, lambda pair: pair[1] - pair[0]):
        first, *rest = (core for _, core in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ",".join(ranges)


def of_this_host(here: Machine) -> dict[str, Setup]:
    """The setup of each back end. That of the CPU leaves out the card and its driver."""
    on_cpu = Setup(
        cpu=here.cpu,
        cores=here.cores,
        allowed_cores=_allowed_cores(),
        device=machine.device_id("cpu"),
        tolerance=tolerance(),
    )
    card = {"gpu": here.gpu, "device": machine.device_id("cuda")} | Clocks("cuda").card_settings()
    return {"cpu": on_cpu, "cuda": on_cpu.model_copy(update=card)}
