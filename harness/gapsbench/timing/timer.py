"""Times one cell: approach its size, warm up, sample, check."""

import math
import time
from collections.abc import Callable, Generator

from gapsbench.host.clocks import Readings, cpu_megahertz
from gapsbench.results.schema import Measured, Skipped
from gapsbench.runner.client import Samples
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import DisturbedError, Sampler
from gapsbench.timing.sweep import Sweep

Check = Callable[[LoadedKernel], tuple[str, list[int]]]
_Taken = list[tuple[Samples, Readings]]

_WARM_UP_SECONDS = 0.02
_MAX_RUNS = 100  # In a warm-up, and in one sample.
_SAMPLE_SECONDS = 0.001  # Shorter runs are repeated within a sample.
_PROBED_SECONDS = 0.05  # Samples on a GPU that take so long together have their own probes.
_IDLE_SECONDS = 0.002  # By then a runner's threads have stopped polling.
_RAMP = 4  # No batch runs before one of at least a quarter of its size has fitted the budget.


class Timer:
    def __init__(self, loaded: LoadedKernel, sampler: Sampler, check: Check, sweep: Sweep) -> None:
        self._loaded_kernel, self._sampler, self._check = loaded, sampler, check
        self._repetitions, timing = sweep.conditions.repetitions, sweep.conditions.timing
        self._has_parts = timing == "end_to_end" and sweep.backend == "cuda"
        self._on_gpu, self._threads = sweep.backend == "cuda", sweep.conditions.threads
        self._size = min(sweep.budgets) if timing == "table" else 1
        loaded.select(self._size)
        loaded.kernel.run()  # The first launch also loads the code.
        self._seconds = loaded.kernel.run()
        self._undisturbed_size = 0  # At which `_seconds` is known to be undisturbed.

    def cell(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        """Yields wherever another cell may take its turn."""
        try:
            if not self._approach(batch, budget):
                return Skipped(
                    reason=f"over the budget of {budget:g} s for {self._repetitions} repetitions: "
                    f"one batch of {self._size} took {self._seconds:.3g} s",
                    budget=budget,
                )
            for _ in range(min(_MAX_RUNS, int(_WARM_UP_SECONDS / self._seconds))):
                self._seconds = self._loaded_kernel.kernel.run()
            iterations = min(_MAX_RUNS, math.ceil(_SAMPLE_SECONDS / self._seconds))
            if self._on_gpu:
                taken = self._sample_in_a_row(iterations)
            else:
                taken = yield from self._sample_in_turns(iterations)
        except DisturbedError as error:
            return error.as_result()
        return self._checked(taken, iterations)

    def _approach(self, batch: int, budget: float) -> bool:
        """Selects growing sizes up to the batch. Returns whether that fits the budget."""
        while True:
            if self._size <= batch and self._seconds * self._repetitions > budget:
                if self._undisturbed_size == self._size:
                    return False
                # A skipped size stays skipped, so a disturbed run must not decide that.
                (self._seconds,) = self._sampler.take(1, 1)[0].seconds
                self._undisturbed_size = self._size
            elif self._size == batch:
                return True
            else:
                self._size, self._undisturbed_size = min(batch, self._size * _RAMP), 0
                self._loaded_kernel.select(self._size)
                self._seconds = self._loaded_kernel.kernel.run()

    def _sample_in_a_row(self, iterations: int) -> _Taken:
        """The outputs are poisoned first, so those checked come from a timed run."""
        self._loaded_kernel.kernel.poison()
        together = math.ceil(_PROBED_SECONDS / (iterations * self._seconds))
        return [
            self._sampler.take(min(together, self._repetitions - done), iterations)
            for done in range(0, self._repetitions, together)
        ]

    def _sample_in_turns(self, iterations: int) -> Generator[None, None, _Taken]:
        """The outputs are poisoned before the last repetition."""
        kernel, taken = self._loaded_kernel.kernel, _Taken()
        while True:
            if self._threads > 1:
                time.sleep(_IDLE_SECONDS)
            yield
            if len(taken) == self._repetitions:
                return taken
            if self._seconds < _WARM_UP_SECONDS:
                kernel.run()  # Refills the caches.
            if len(taken) == self._repetitions - 1:
                kernel.poison()
            taken.append(self._sampler.take(1, iterations))

    def _checked(self, taken: _Taken, iterations: int) -> Measured:
        readings = Readings([] if self._on_gpu else cpu_megahertz())
        for _, own in taken:
            readings.add(own)
        digest, checked_items = self._check(self._loaded_kernel)
        samples, kernel = [own for own, _ in taken], self._loaded_kernel.kernel
        with_parts = samples if self._has_parts else []
        return Measured(
            seconds=[time for own in samples for time in own.seconds],
            allocation_seconds=[time for own in with_parts for time in own.allocation_seconds],
            kernel_seconds=[time for own in with_parts for time in own.kernel_seconds],
            iterations=iterations,
            digest=digest,
            checked_items=checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=samples[-1].device_bytes,
            table_bytes=kernel.table_bytes,
            table_seconds=kernel.table_seconds,
            cache_hits=samples[-1].cache_hits if kernel.cache_bytes else None,
        )
