"""Groups a job's sweeps into loads, and the loads into the rounds in which they are timed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, cast

from gapsbench.common.errors import InputError
from gapsbench.results.schema import Load
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.plan import Plan

_MAX_SERVERS = 4  # Each running server holds its own tables on the card.


class ServerLoad(NamedTuple):
    """One load on one server, with a sweep for each operation that gets requests."""

    settings: Load
    sweeps: list[Sweep]

    @property
    def server(self) -> tuple[str, str]:
        """The server's variant and policy."""
        return self.sweeps[0].variant, self.settings.policy


def pending_loads(plan: Plan, lacking: Sequence[str]) -> list[ServerLoad]:
    """The loads of a job's lacking sweeps. A load that lacks one cell has all its sweeps."""
    grouped: dict[tuple[Load, int, str], list[str]] = defaultdict(list)
    job = plan.measure_jobs[plan.measure_job_of(lacking[0])]
    for name in sorted(job, key=lambda name: plan.sweeps[name].operation):
        sweep = plan.sweeps[name]
        settings = cast(Load, sweep.conditions.load)
        server = sweep.variant if settings.together else name
        grouped[settings, sweep.conditions.repetitions, server].append(name)
    loads = {
        tuple(names): ServerLoad(settings, [plan.sweeps[name] for name in names])
        for (settings, *_), names in grouped.items()
    }
    _check_together(plan, [load for load in loads.values() if load.settings.together])
    return [load for names, load in loads.items() if any(name in lacking for name in names)]


def _check_together(plan: Plan, loads: list[ServerLoad]) -> None:
    """Refuses loads of several operations, unless each operation gets a cell of its own."""
    sweeps = [sweep for load in loads for sweep in load.sweeps]
    if len({sweep.inputs for sweep in sweeps}) > len({sweep.operation for sweep in sweeps}):
        raise InputError("operations that are loaded `together:` can have only one workload each.")
    cells = set()
    for load in loads:
        lacking = set(load.settings.together)
        for sweep in load.sweeps:
            if (cell := (sweep.operation, plan.code(sweep), sweep.conditions)) not in cells:
                lacking.remove(sweep.operation)
            cells.add(cell)
        if lacking:
            raise InputError(
                f"{load.server[0]} cannot be loaded `together:`, since {min(lacking)} would have "
                "no result of its own. Either another variant has the same code for it, or "
                "`cpu_operations:` or `quick_operations:` leaves it out."
            )


def rounds(loads: list[ServerLoad]) -> list[list[ServerLoad]]:
    """Groups the loads into rounds. The loads of a round are timed in turns, to cancel drift.

    A round holds closed loops that differ only in their server, and keeps a variant's policies
    together. Rounds that use the same servers follow each other, so that those keep running.
    """
    alike: dict[object, list[ServerLoad]] = defaultdict(list)
    for index, load in enumerate(sorted(loads, key=lambda load: load.server)):
        traffic = load.settings.model_copy(update={"policy": ""})
        windows = load.sweeps[0].conditions.repetitions
        alike[index if traffic.rate else (traffic, windows)].append(load)
    found: list[list[ServerLoad]] = []
    for same in alike.values():
        found.append([])
        for policies in ([*own] for _, own in groupby(same, lambda load: load.sweeps[0].variant)):
            if len(found[-1]) + len(policies) > _MAX_SERVERS:
                found.append([])
            found[-1] += policies
    return sorted(filter(None, found), key=lambda in_turns: [load.server for load in in_turns])
