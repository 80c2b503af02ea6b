"""Times the cells of a sweep: approaches each batch size, warms up, samples and checks."""

import math
import time
from collections.abc import Callable, Generator

from gapsbench.host.clocks import Readings, cpu_megahertz
from gapsbench.inputs.record_layout import Column
from gapsbench.results.schema import Measured, Skipped
from gapsbench.timing import energy
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import MAX_RUNS, DisturbedError, Sampler, Taken, iterations_for
from gapsbench.timing.sweep import AUTO_SECONDS, MAX_AUTO_BATCH, Sweep

# Checks a kernel's outputs. Returns their digest, and the items that the reference computed.
Check = Callable[[LoadedKernel, Column], tuple[str, list[int]]]

_WARM_UP_SECONDS = 0.02
_IDLE_SECONDS = 0.002  # After this long, a runner's threads have stopped polling for work.
_ROUGH_RUNS = 8
_RAMP = 4  # No batch runs before one of at least a quarter of its size has fitted the budget.


class Timer:
    """Times one loaded kernel at the batch sizes of its sweep."""

    def __init__(self, loaded: LoadedKernel, sampler: Sampler, check: Check, sweep: Sweep) -> None:
        self._loaded_kernel, self._sampler, self._check = loaded, sampler, check
        self._repetitions, timing = sweep.conditions.repetitions, sweep.conditions.timing
        self._has_parts = timing == "end_to_end" and sweep.backend == "cuda"
        self._on_gpu, self._threads = sweep.backend == "cuda", sweep.conditions.threads
        self._backend, self._wants_energy = sweep.backend, sweep.conditions.energy
        self._interleaved = sweep.conditions.interleaved
        self._takes_turns = self._interleaved or not self._on_gpu
        self._size = min(sweep.budgets) if timing == "table" else 1
        self._seconds = loaded.warm_up(self._size)  # The last run's time, at `_size`.
        self._undisturbed_size = 0  # The size at which `_seconds` is known to be undisturbed.

    def automatic_batch(self) -> int:
        """Doubles the batch until it has enough distinct items."""
        while self._size < MAX_AUTO_BATCH and self._quickest_run() < AUTO_SECONDS:
            self._select(2 * self._size)
        return self._size

    def rough_seconds(self, batch: int, budget: float) -> float | None:
        """A batch's time from a few runs, which is not stored. None if it is beyond the budget."""
        try:
            if not self._approach(batch, budget):
                return None
        except DisturbedError:
            return None
        # A run that threads were slow to wake for must not end a search, so several are taken.
        runs = min(_ROUGH_RUNS, math.ceil(_WARM_UP_SECONDS / self._seconds))
        return min(self._quickest_run() for _ in range(runs))

    def cell(self, batch: int, budget: float) -> Generator[None, None, Measured | Skipped]:
        """Measures one batch size. The generator yields wherever another cell may take its turn.

        An interleaved cell also takes turns with the other sizes of its own kernel.
        """
        try:
            if not self._approach(batch, budget):
                return Skipped(
                    reason=f"over the budget of {budget:g} s for {self._repetitions} repetitions: "
                    f"one batch of {self._size} took {self._seconds:.3g} s",
                    budget=budget,
                )
            warm_ups = 1 if self._interleaved else int(_WARM_UP_SECONDS / self._seconds)
            for _ in range(min(MAX_RUNS, warm_ups)):
                self._seconds = self._loaded_kernel.kernel.run()
            seconds, taken = self._seconds, list[Taken]()
            refill = self._takes_turns and seconds < _WARM_UP_SECONDS
            grouped = not self._takes_turns
            samples = self._sampler.samples(self._repetitions, seconds, grouped, refill)
            while sum(len(group.seconds) for group, _ in taken) < self._repetitions:
                yield from self._give_way()
                if self._size != batch:
                    self._select(batch, run=False)
                    self._seconds = seconds
                taken.append(next(samples))
            outputs = self._loaded_kernel.outputs()
            yield from self._give_way()  # The checks wait until all cells have their samples.
        except DisturbedError as error:
            return error.as_result()
        measured = self._checked(taken, outputs, iterations_for(seconds))
        if self._wants_energy:
            self._add_energy(measured)
        return measured

    def _approach(self, batch: int, budget: float) -> bool:
        """Selects growing sizes up to the batch. Returns whether the batch fits the budget."""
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
                self._select(min(batch, self._size * _RAMP))

    def _select(self, size: int, run: bool = True) -> None:
        self._size, self._undisturbed_size = size, 0
        self._loaded_kernel.select(size)
        if run:
            self._seconds = self._loaded_kernel.kernel.run()

    def _quickest_run(self) -> float:
        self._seconds = min(self._seconds, self._loaded_kernel.kernel.run())
        return self._seconds

    def _give_way(self) -> Generator[None, None, None]:
        """Lets the other cells take a sample."""
        if self._takes_turns:
            if self._threads > 1:
                time.sleep(_IDLE_SECONDS)
            yield

    def _add_energy(self, measured: Measured) -> None:
        try:
            measured.joules = energy.joules_per_batch(self._loaded_kernel.kernel, self._backend)
        except energy.NoEnergyError as error:
            measured.no_energy = str(error)
        else:
            self._check(self._loaded_kernel, self._loaded_kernel.outputs())

    def _checked(self, taken: list[Taken], outputs: Column, iterations: int) -> Measured:
        readings = Readings([] if self._on_gpu else cpu_megahertz())
        for _, during_sample in taken:
            readings.add(during_sample)
        digest, checked_items = self._check(self._loaded_kernel, outputs)
        groups, kernel = [samples for samples, _ in taken], self._loaded_kernel.kernel
        with_parts = groups if self._has_parts else []
        return Measured(
            seconds=[time for group in groups for time in group.seconds],
            allocation_seconds=[time for group in with_parts for time in group.allocation_seconds],
            kernel_seconds=[time for group in with_parts for time in group.kernel_seconds],
            iterations=iterations,
            digest=digest,
            checked_items=checked_items,
            clock_mhz=readings.spread(),
            throttling=sorted(readings.throttling),
            device_bytes=groups[-1].device_bytes,
            table_bytes=kernel.table_bytes,
            table_seconds=kernel.table_seconds,
            cache_hits=groups[-1].cache_hits if kernel.cache_bytes else None,
            untimed_work=self._loaded_kernel.untimed_work,
        )
