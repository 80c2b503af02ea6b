"""Times A, A again and B on one operation, in turns, and checks the outputs that were timed."""

import math
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from gapsbench.checks import check, known_answers
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.compare.revisions import BuiltSide
from gapsbench.inputs import protocols
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import OutOfMemoryError, Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import DisturbedError, Sampler
from gapsbench.timing.sweep import inputs_of

LOOKS = (16, 64, 256, 1024)  # The rounds after which it may stop.
FEWEST_ROUNDS = 8

# By back end: the first size to try, the last, and the seconds that a batch should take.
_SIZES = {"cuda": (2**17, 2**20, 0.02), "cpu": (1, 2**12, 0.003)}
_SAMPLE_SECONDS = 0.001
_MAX_ITERATIONS = 100
_CORES_TO_TRY = 3


@dataclass
class Rounds:
    """Seconds per batch. The three of a round were taken one after another, in random order."""

    batch: int
    a: list[float] = field(default_factory=list)
    again: list[float] = field(default_factory=list)
    b: list[float] = field(default_factory=list)
    untimed: str | None = None  # Why there are none.


@dataclass(frozen=True)
class StoppingRule:
    backend: str
    batch: int | None
    seconds: float
    is_settled: Callable[[Rounds], bool]
    untimed: str | None  # Why the outputs are only to be checked.


def fitting_batch(backend: str, seconds: Callable[[int], float]) -> int:
    batch, largest, long_enough = _SIZES[backend]
    return min(largest, batch << max(0, math.ceil(math.log2(long_enough / seconds(batch)))))


@contextmanager
def _blaming(side: str) -> Iterator[None]:
    """If B's process fails where A's did not, B is wrong. If A's fails, there is no verdict."""
    try:
        yield
    except OutOfMemoryError as error:
        raise JobError(f"{side}: {error}. Give a smaller --batch.") from error
    except JobError as error:
        wrong = side == "B" or isinstance(error, WrongOutputError)
        raise (WrongOutputError if wrong else JobError)(f"{side}: {error}") from error


class _Duel:
    def __init__(self, kernels: list[LoadedKernel], samplers: list[Sampler]) -> None:
        self._kernels, self._samplers = list(zip("AAB", kernels, strict=True)), samplers

    def _each(self, action: Callable[[LoadedKernel], float | None]) -> list[float]:
        results = []
        for side, loaded in self._kernels:
            with _blaming(side):
                results.append(action(loaded) or 0)
        return results

    def warm_up(self, batch: int) -> list[float]:
        self._each(lambda loaded: loaded.select(batch))
        self._each(lambda loaded: loaded.kernel.run())
        return self._each(lambda loaded: loaded.kernel.run())

    def time(self, batch: int, terms: StoppingRule) -> Rounds:
        rounds, shortest = Rounds(batch), min(self.warm_up(batch))
        iterations = min(_MAX_ITERATIONS, math.ceil(_SAMPLE_SECONDS / shortest))
        self._each(lambda loaded: loaded.select(batch))  # Poisons the warm-up's outputs.
        turns = list(zip("AAB", self._samplers, (rounds.a, rounds.again, rounds.b), strict=True))
        deadline = time.monotonic() + terms.seconds
        for done in range(1, LOOKS[-1] + 1):
            for side, sampler, times in random.sample(turns, len(turns)):
                with _blaming(side):
                    times += sampler.take(1, iterations)[0].seconds
            late = done >= FEWEST_ROUNDS and time.monotonic() > deadline
            if late or (done in LOOKS and terms.is_settled(rounds)):
                break
        return rounds

    def check(self, reference: ReferencePool) -> None:
        """Where the two differ, the reference says which is wrong."""
        (_, a), _, (_, b) = self._kernels
        outputs = {}
        for side, loaded in (("A", a), ("B", b)):
            with _blaming(side):
                outputs[side] = loaded.outputs()
        if (differing := check.first_difference(outputs["A"], outputs["B"])) is not None:
            for side, records in outputs.items():
                with _blaming(side):
                    check.against_reference(reference, records, [differing])
        for side, loaded in (("A", a), ("B", b)):
            with _blaming(side):
                loaded.check(reference, outputs[side])


def _undisturbed(duel: _Duel, sessions: list[Session], batch: int, terms: StoppingRule) -> Rounds:
    """On a CPU all sides get one core, since those of a shared host differ in speed.

    If the samples stay disturbed, the rounds start again. On a CPU they then get another core.
    """
    allowed = sorted(os.sched_getaffinity(0))
    cores = random.sample(allowed, min(len(allowed), _CORES_TO_TRY))
    for core in cores:
        if terms.backend == "cpu":
            for session in sessions:
                session.pin(core)
        try:
            return duel.time(batch, terms)
        except DisturbedError as error:
            cause = error
    return Rounds(batch, untimed=f"its samples stayed disturbed, as {cause}")


def run(
    operation: str, conditions: Conditions, a: BuiltSide, b: BuiltSide, terms: StoppingRule
) -> Rounds:
    """Raises WrongOutputError for a wrong side. A's helpers make the inputs of both."""
    inputs, answers = inputs_of(operation, conditions), known_answers.edge_case_answers(operation)
    units = {name: a.helpers[name] for name in protocols.helpers_of(operation)}
    with ReferencePool(inputs, []) as reference, ExitStack() as stack:

        def start(built: BuiltSide, loaded: list[Path]) -> Session:
            return stack.enter_context(Session(cast(Path, built.runner), loaded))

        input_cache = InputCache(inputs, Helpers(start(a, list(units.values())), units))
        sides = [(built, start(built, [built.units[operation]])) for built in (a, a, b)]
        kernels = []
        for i, (built, session) in enumerate(sides):
            with _blaming("AAB"[i]):
                unit = built.units[operation]
                known_answers.require(session, unit, operation, [] if i == 1 else answers)
                kernels.append(LoadedKernel(session, unit, conditions, input_cache))
        duel = _Duel(kernels, [Sampler(own.kernel, terms.backend, conditions) for own in kernels])
        batch = terms.batch or fitting_batch(terms.backend, lambda n: max(duel.warm_up(n)))
        if terms.untimed:
            rounds = Rounds(batch, untimed=terms.untimed)
        else:
            rounds = _undisturbed(duel, [session for _, session in sides], batch, terms)
        if rounds.untimed:
            duel.warm_up(batch)  # For the outputs.
        duel.check(reference)
        return rounds
