"""Times the kernels of a `measure` job, and decides which of their cells take turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial

from gapsbench.checks import reference_pool
from gapsbench.checks.check import items_to_check
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.checks.stored_runs import StoredRuns
from gapsbench.host import machine
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.results.schema import Cell
from gapsbench.timing import crossing
from gapsbench.timing.sweep import MAX_AUTO_BATCH, Sweep
from gapsbench.workflow.jobs.open_sweep import Announce, OpenSweep
from gapsbench.workflow.jobs.runners import Runners
from gapsbench.workflow.plan import Plan

# Each sweep that takes turns has a process, with its tables and its batch in memory.
_MAX_LARGE_IN_TURNS = 10
_MAX_SMALL_IN_TURNS = 200
_BYTES_PER_SMALL_SWEEP = 2**27


def _in_turns(tasks: list[Iterator[None]]) -> None:
    """Advances each task by one step at a time, until all have ended."""
    while tasks:
        tasks = [task for task in tasks if next(task, True) is None]


def _stored_runs(
    plan: Plan, sweeps: list[Sweep], stack: ExitStack
) -> dict[SeededInputs, StoredRuns]:
    """Prepares the checks of each set of inputs. They all share one pool of workers."""
    sizes = defaultdict[SeededInputs, set[int]](set)
    for sweep in sweeps:
        sizes[sweep.inputs].update(filter(None, sweep.budgets))
    for inputs in sizes:
        reference_pool.preload(inputs)
    stored, pool = {}, None
    for inputs, own in sizes.items():
        upcoming = [item for size in sorted(own) for item in items_to_check(inputs, size)]
        pool = stack.enter_context(ReferencePool(inputs, upcoming, workers_of=pool))
        stored[inputs] = StoredRuns(plan.results, pool)
    return stored


def _groups(plan: Plan, sweeps: list[OpenSweep]) -> Iterator[list[OpenSweep]]:
    """A sweep on the GPU runs alone. Those on CPUs take turns, so a slow spell hits all alike."""
    gpu = [own for own in sweeps if own.sweep.backend == "cuda"]
    yield from ([own] for own in sorted(gpu, key=lambda own: plan.has_users_code(own.sweep)))
    cpu = [own for own in sweeps if own not in gpu]
    large = [own for own in cpu if max(own.sweep.budgets) > MAX_AUTO_BATCH]
    small = [own for own in cpu if own not in large]
    most_small = min(_MAX_SMALL_IN_TURNS, machine.memory_bytes() // _BYTES_PER_SMALL_SWEEP)
    for alike, most in ((small, most_small), (large, _MAX_LARGE_IN_TURNS)):
        yield from (alike[i : i + most] for i in range(0, len(alike), most))


def _time_size_by_size(group: list[OpenSweep]) -> None:
    for size in sorted({size for own in group for size in own.sweep.budgets}):
        having = [own for own in group if size in own.sweep.budgets]
        _in_turns([own.steps(size, own.sweep.budgets[size]) for own in having])


def _interleave(plan: Plan, sweeps: dict[str, OpenSweep]) -> None:
    """Finds the sizes around each threshold, and then times all of them, on both sides, in turns.

    One round has a sample of every cell, so each cell's samples span the time of the whole job.
    """
    budgets = {name: dict(own.sweep.budgets) for name, own in sweeps.items()}
    rough_seconds = {name: cache(own.rough_seconds) for name, own in sweeps.items()}
    for search in (search for search in plan.searches if search.cpu in sweeps):
        sides = search.cpu, search.gpu
        cpu, gpu = (partial(rough_seconds[side], search.budget) for side in sides)
        threads = sweeps[search.cpu].sweep.conditions.threads
        sizes = dict.fromkeys(crossing.bracket(cpu, gpu, search.grid, threads), search.budget)
        for side in sides:
            budgets[side] |= sizes
    cells = sorted(
        (own.sweep.operation, n, name) for name, own in sweeps.items() for n in budgets[name]
    )
    _in_turns([sweeps[name].steps(size, budgets[name][size]) for _, size, name in cells])


def measure(
    plan: Plan, names: Sequence[str], announce: Announce
) -> Iterator[tuple[Sweep, list[Cell]]]:
    """Yields each sweep with its new cells, which have passed their checks and are stored."""
    # One operation's sweeps stay neighbours. Those with more repetitions may serve the others.
    order = sorted(names, key=lambda name: -plan.sweeps[name].conditions.repetitions)
    order.sort(key=lambda name: plan.sweeps[name].operation)
    sweeps = [plan.sweeps[name] for name in order]
    with ExitStack() as stack:
        stored = _stored_runs(plan, sweeps, stack)
        runners = stack.enter_context(Runners(plan, sweeps))
        opened = [
            stack.enter_context(OpenSweep(plan, sweep, stored[sweep.inputs], runners, announce))
            for sweep in sweeps
        ]
        interleaved = sweeps[0].conditions.interleaved
        for group in [opened] if interleaved else _groups(plan, opened):
            if interleaved:
                plan.renew(names)
                _interleave(plan, dict(zip(order, group, strict=True)))
            else:
                _time_size_by_size(group)
            for own in group:
                own.close()
                yield own.sweep, own.new_cells
