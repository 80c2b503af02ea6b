"""Times A, A again and B on one operation, in turns, and checks the outputs that were timed."""

import math
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from gapsbench.analysis.statistics.verdict import Speedup
from gapsbench.checks import check, known_answers, pairing_powers
from gapsbench.checks.known_answers import Answer
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.comparing.side_builds import BuiltSide
from gapsbench.inputs import protocols
from gapsbench.inputs.record_layout import Column
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import BatchTooLargeError, Session
from gapsbench.timing import energy
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import DisturbedError, Sampler
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import inputs_of

LOOKS = (16, 64, 256, 1024)  # The numbers of rounds after which a settled verdict ends the timing.
FEWEST_ROUNDS = 8

# For each back end: the smallest batch, the largest, and the seconds that a batch should take.
# A CPU's smallest batch fills one pack, since a part of a pack takes as long as all of it.
_BATCH_LIMITS = {"cuda": (2**17, 2**20, 0.02), "cpu": (8, 2**12, 0.003)}
_CORES_TO_TRY = 3
_ENERGY_ROUNDS = 3

_T = TypeVar("_T")


@dataclass
class Rounds:
    """The seconds per batch in each round. A round times A, A again and B, in random order."""

    batch: int
    a: list[float] = field(default_factory=list)
    again: list[float] = field(default_factory=list)
    b: list[float] = field(default_factory=list)
    untimed: str | None = None  # Why there are no times.
    untimed_work: tuple[list[str], list[str]] = ([], [])  # What A's and B's times leave out.
    joules: tuple[list[float], list[float]] | None = None  # Those of A's and B's batches.
    no_energy: str | None = None  # Why there are none, if they were asked for.

    def speedup(self) -> Speedup:
        return Speedup.of(self.a, self.again, self.b)


@dataclass(frozen=True)
class TimingOptions:
    backend: str
    batch: int | None  # If None, a batch size is chosen that takes long enough.
    seconds: float  # The time after which no further round starts.
    untimed: str | None  # If set, why the outputs are only to be checked.
    energy: bool


def fitting_batch(backend: str, seconds_of: Callable[[int], float]) -> int:
    """The smallest power of two that should take long enough, within the back end's limits."""
    smallest, largest, long_enough = _BATCH_LIMITS[backend]
    doublings = math.ceil(math.log2(long_enough / seconds_of(smallest)))
    return min(largest, smallest << max(0, doublings))


@contextmanager
def _blaming(side: str) -> Iterator[None]:
    """Names the side in an error. A crash of B makes B wrong, but one of A leaves no verdict."""
    try:
        yield
    except BatchTooLargeError as error:
        raise JobError(f"{side}: {error}. Give a smaller --batch.") from error
    except JobError as error:
        is_wrong = side == "B" or isinstance(error, WrongOutputError)
        kind = WrongOutputError if is_wrong else JobError
        raise kind(f"{side}: {error}").caused_by(error.cause) from error


@dataclass(frozen=True)
class _Process:
    """One of the three runners, with its side's kernel."""

    side: str
    session: Session
    loaded: LoadedKernel
    sampler: Sampler


def _on_each(processes: Sequence[_Process], action: Callable[[LoadedKernel], _T]) -> list[_T]:
    results = []
    for process in processes:
        with _blaming(process.side):
            results.append(action(process.loaded))
    return results


def _warm_up(processes: Sequence[_Process], batch: int) -> list[float]:
    return _on_each(processes, lambda loaded: loaded.warm_up(batch))


def _equal_outputs(a: _Process, b: _Process, reference: ReferencePool) -> Column:
    """The outputs of both sides. Where those differ, the reference says which side is wrong."""
    outputs = _on_each([a, b], LoadedKernel.outputs)
    if (item := check.first_difference(*outputs)) is not None:
        for process, records in zip([a, b], outputs, strict=True):
            with _blaming(process.side):
                check.against_reference(reference, records, [item])
        raise WrongOutputError(f"A and B have different outputs for item {item}.")
    return outputs[0]


def _take_rounds(processes: Sequence[_Process], batch: int, seconds: float) -> Rounds:
    rounds, shortest = Rounds(batch), min(_warm_up(processes, batch))
    turns = [
        (process.side, process.sampler.samples(LOOKS[-1], shortest), times)
        for process, times in zip(processes, (rounds.a, rounds.again, rounds.b), strict=True)
    ]
    deadline = time.monotonic() + seconds
    for done in range(1, LOOKS[-1] + 1):
        for side, samples, times in random.sample(turns, len(turns)):
            with _blaming(side):
                times += next(samples)[0].seconds
        is_late = done >= FEWEST_ROUNDS and time.monotonic() > deadline
        if is_late or (done in LOOKS and rounds.speedup().is_settled):
            break
    return rounds


def _undisturbed_rounds(processes: list[_Process], batch: int, options: TimingOptions) -> Rounds:
    """Takes the rounds, and starts them again if their samples stay disturbed.

    On a CPU all three processes get the same core, since the cores of a shared host differ in
    speed. Each new start uses another core.
    """
    allowed = sorted(os.sched_getaffinity(0))
    for core in random.sample(allowed, min(len(allowed), _CORES_TO_TRY)):
        if options.backend == "cpu":
            for process in processes:
                process.session.pin(core)
        try:
            return _take_rounds(processes, batch, options.seconds)
        except DisturbedError as error:
            cause = error
    _warm_up(processes, batch)  # Replaces any poisoned outputs, so that they can be checked.
    return Rounds(batch, untimed=f"its samples stayed disturbed, as {cause}")


def _add_energy(rounds: Rounds, sides: list[_Process], backend: str) -> None:
    """Measures A and B in turns, so that the card's warming hits both alike."""

    def joules(loaded: LoadedKernel) -> float:
        return energy.joules_per_batch(loaded.kernel, backend)

    try:
        pairs = [_on_each(sides, joules) for _ in range(_ENERGY_ROUNDS)]
    except energy.NoEnergyError as error:
        rounds.no_energy = str(error)
    else:
        rounds.joules = [a for a, _ in pairs], [b for _, b in pairs]


def run(
    operation: str,
    conditions: Conditions,
    sides: tuple[BuiltSide, BuiltSide],
    answers: tuple[list[Answer], list[Answer]],
    options: TimingOptions,
) -> Rounds:
    """Checks and times A and B, or raises WrongOutputError. A's helpers make the inputs of both."""
    inputs, (a, b) = inputs_of(operation, conditions), sides
    wanted = [*protocols.helpers_of(operation), pairing_powers.undoing_operation(operation)]
    helpers = {name: unit for name, unit in a.helpers.items() if name in wanted}
    with ReferencePool(inputs, []) as reference, ExitStack() as stack:
        input_cache = stack.enter_context(SharedRunner(a.runner, [], helpers, inputs)).input_cache

        def start(side: str, built: BuiltSide, required: list[Answer]) -> _Process:
            unit = built.units[operation]
            session = stack.enter_context(Session(built.runner, [unit]))
            with _blaming(side):
                known_answers.require(session, unit, operation, required)
                loaded = LoadedKernel(session, unit, conditions, input_cache)
            sampler = Sampler(loaded.kernel, options.backend, conditions)
            return _Process(side, session, loaded, sampler)

        processes = [start("A", a, answers[0]), start("A", a, []), start("B", b, answers[1])]
        first, _, last = processes
        batch = options.batch or fitting_batch(
            options.backend, lambda size: max(_warm_up(processes, size))
        )
        _warm_up([first, last], batch)
        outputs = _equal_outputs(first, last, reference)  # A side that is wrong here is not timed.
        if options.untimed:
            rounds = Rounds(batch, untimed=options.untimed)
        else:
            rounds = _undisturbed_rounds(processes, batch, options)
            outputs = _equal_outputs(first, last, reference)
        _on_each([first, last], lambda loaded: loaded.check(reference, outputs))
        rounds.untimed_work = first.loaded.untimed_work, last.loaded.untimed_work
        if options.energy and not rounds.untimed:
            _add_energy(rounds, [first, last], options.backend)
            if not np.array_equal(outputs, _equal_outputs(first, last, reference)):
                raise WrongOutputError("the outputs of both sides changed during the measurement.")
        return rounds
