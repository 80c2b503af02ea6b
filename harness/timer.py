"""Times one cell: approach its size, warm up, sample, check."""

import math
import time
from collections.abc import Callable, Generator
from dataclasses import replace

from gapsbench.harness.bench import Bench
from gapsbench.harness.clocks import Clocks
from gapsbench.harness.layout import Column
from gapsbench.harness.session import Samples
from gapsbench.harness.sweep import Sweep
from gapsbench.records import Measured, Skipped

Check = Callable[[Column], tuple[str, list[int]]]

_WARM_UP_SECONDS = 0.02
_MAX_RUNS = 100  # In a warm-up, and in one sample.
_SAMPLE_SECONDS = 0.001  # Shorter runs are repeated within a sample.
_IDLE_SECONDS = 0.002  # By then a runner's threads have stopped polling.
_RAMP = 4  # No batch runs before one of at least a quarter of its size has fitted the budget.


class Timer:
    def __init__(self, bench: Bench, check: Check, sweep: Sweep) -> None:
        self._bench, self._check, self._clocks = bench, check, Clocks(sweep.backend)
        self._repetitions, timing = sweep.conditions.repetitions, sweep.conditions.timing
        self._has_parts = timing == "end_to_end" and sweep.backend == "cuda"
        self._in_turns, self._threads = sweep.backend != "cuda", sweep.conditions.threads
        self._size = min(sweep.budgets) if timing == "table" else 1
        bench.select(self._size)
        bench.kernel.run()  # The first launch also loads the code.
        self._seconds = bench.kernel.run()

    def cell(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        """Yields wherever another cell may take its turn."""
        kernel = self._bench.kernel
        while self._size > batch or (
            self._size < batch and self._seconds * self._repetitions <= budget
        ):
            self._size = min(batch, self._size * _RAMP)
            self._bench.select(self._size)
            self._seconds = kernel.run()
        if self._seconds * self._repetitions > budget:
            return Skipped(
                reason=f"over the budget of {budget:g} s for {self._repetitions} repetitions: "
                f"one batch of {self._size} took {self._seconds:.3g} s",
                budget=budget,
            )

        for _ in range(min(_MAX_RUNS, int(_WARM_UP_SECONDS / self._seconds))):
            self._seconds = kernel.run()
        iterations = min(_MAX_RUNS, math.ceil(_SAMPLE_SECONDS / self._seconds))
        with self._clocks.watching() as readings:
            samples = yield from self._sample(iterations)
        outputs = self._bench.outputs()
        digest, checked_items = self._check(outputs)
        self._bench.finish_round_trips(outputs)
        return Measured(
            seconds=samples.seconds,
            allocation_seconds=samples.allocation_seconds if self._has_parts else [],
            kernel_seconds=samples.kernel_seconds if self._has_parts else [],
            iterations=iterations,
            digest=digest,
            checked_items=checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=samples.device_bytes,
            table_bytes=kernel.table_bytes,
            table_seconds=kernel.table_seconds,
            cache_hits=samples.cache_hits if kernel.cache_bytes else None,
        )

    def _sample(self, iterations: int) -> Generator[None, None, Samples]:
        """The outputs are poisoned first, so those checked come from a timed run."""
        kernel = self._bench.kernel
        if not self._in_turns:
            kernel.poison()
            return kernel.sample(self._repetitions, iterations)
        taken: list[Samples] = []
        while True:
            time.sleep(_IDLE_SECONDS * (self._threads > 1))
            yield
            if len(taken) == self._repetitions:
                return replace(taken[-1], seconds=[samples.seconds[0] for samples in taken])
            if self._seconds < _WARM_UP_SECONDS:
                kernel.run()  # Refills the caches.
            if len(taken) == self._repetitions - 1:
                kernel.poison()
            taken.append(kernel.sample(1, iterations))
