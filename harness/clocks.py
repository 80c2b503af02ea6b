"""Reads clocks and throttling around a measurement. It never changes them."""

import re
import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import pynvml

from gapsbench.harness import machine

_PERIOD_SECONDS = 0.05

# NVML's clock event reasons, without "idle" and the clock settings.
_THROTTLES = {
    0x04: "power cap",
    0x08: "hardware slowdown",
    0x10: "sync boost",
    0x20: "software thermal slowdown",
    0x40: "hardware thermal slowdown",
    0x80: "power brake",
}


@dataclass
class Readings:
    megahertz: list[int] = field(default_factory=list)
    throttling: set[str] = field(default_factory=set)

    def spread(self) -> list[int]:
        clocks = self.megahertz
        return [min(clocks), statistics.median_low(clocks), max(clocks)] if clocks else []


class Clocks:
    def __init__(self, backend: str) -> None:
        self._backend = backend
        self._card: object = None
        if backend == "cuda":
            with suppress(pynvml.NVMLError):
                pynvml.nvmlInit()
                self._card = pynvml.nvmlDeviceGetHandleByUUID(machine.gpu_uuid())

    @contextmanager
    def watching(self) -> Iterator[Readings]:
        """Polls a GPU during the block. A CPU is read only at its end: polling would compete."""
        readings, done = Readings(), threading.Event()

        def poll() -> None:
            while self._card is not None and not done.wait(_PERIOD_SECONDS):
                self._read(readings)

        thread = threading.Thread(target=poll)
        thread.start()
        try:
            yield readings
        finally:
            done.set()
            thread.join()
        self._read(readings)

    def _read(self, readings: Readings) -> None:
        with suppress(OSError, pynvml.NVMLError):
            if self._card is not None:
                clock = pynvml.nvmlDeviceGetClockInfo(self._card, pynvml.NVML_CLOCK_SM)
                readings.megahertz.append(clock)
                mask = pynvml.nvmlDeviceGetCurrentClocksThrottleReasons(self._card)
                readings.throttling |= {name for bit, name in _THROTTLES.items() if mask & bit}
            elif self._backend != "cuda":
                # The fastest core is taken for the busy one.
                cores = re.findall(r"cpu MHz\s*: (\d+)", Path("/proc/cpuinfo").read_text())
                readings.megahertz += sorted(map(int, cores))[-1:]
