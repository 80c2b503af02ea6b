"""Reads the clocks and the throttling around a measurement, and never changes them."""

import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from gapsbench.host import machine
from gapsbench.host.machine import nvml

PERIOD_SECONDS = 0.05  # The time between two readings of a card.

# NVML's clock event reasons, without "idle" and the clock settings.
_THROTTLES = {
    0x04: "power cap",
    0x08: "hardware slowdown",
    0x10: "sync boost",
    0x20: "software thermal slowdown",
    0x40: "hardware thermal slowdown",
    0x80: "power brake",
}
# These reasons cut the clock by half or more. The others hold it at a level that the card can keep.
SUDDEN_SLOWDOWNS = {_THROTTLES[bit] for bit in (0x08, 0x40, 0x80)}


@dataclass
class Readings:
    """The clocks that were read during a measurement, and the reasons for any throttling."""

    megahertz: list[int] = field(default_factory=list)
    throttling: set[str] = field(default_factory=set)

    def add(self, other: "Readings") -> None:
        self.megahertz += other.megahertz
        self.throttling |= other.throttling

    def spread(self) -> list[int]:
        """The lowest, the median and the highest clock. Empty if there was no reading."""
        clocks = self.megahertz
        return [min(clocks), statistics.median_low(clocks), max(clocks)] if clocks else []


def cpu_megahertz() -> list[int]:
    """The clock of the fastest core, which is taken to be the busy one. Empty if it is unknown."""
    return sorted(int(float(clock)) for clock in machine.cpuinfo("cpu MHz"))[-1:]


class Clocks:
    """Reads a card's clocks through NVML. A CPU gets no readings, since polling would slow it."""

    def __init__(self, backend: str) -> None:
        self._card: object = None
        if backend == "cuda" and (uuid := machine.gpu_uuid()):
            with suppress(nvml().NVMLError):
                nvml().nvmlInit()
                self._card = nvml().nvmlDeviceGetHandleByUUID(uuid)

    def card_settings(self) -> dict[str, object]:
        """The fields of a Setup that NVML reports for this card."""
        found: dict[str, object] = {}
        if self._card is not None:
            with suppress(nvml().NVMLError):
                found["power_watts"] = nvml().nvmlDeviceGetPowerManagementLimit(self._card) // 1000
            with suppress(nvml().NVMLError):
                found["display"] = bool(nvml().nvmlDeviceGetDisplayActive(self._card))
        return found

    def joules(self) -> float | None:
        """The board's energy since its driver was loaded, or None if it has no such counter."""
        if self._card is not None:
            with suppress(nvml().NVMLError):
                return float(nvml().nvmlDeviceGetTotalEnergyConsumption(self._card) / 1000)
        return None

    @contextmanager
    def watching(self) -> Iterator[Readings]:
        """Polls the card during the block, and at its end."""
        readings, done = Readings(), threading.Event()
        if self._card is None:
            yield readings
            return

        def poll() -> None:
            while not done.wait(PERIOD_SECONDS):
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
        with suppress(nvml().NVMLError):
            clock = nvml().nvmlDeviceGetClockInfo(self._card, nvml().NVML_CLOCK_SM)
            readings.megahertz.append(clock)
            mask = nvml().nvmlDeviceGetCurrentClocksEventReasons(self._card)
            readings.throttling |= {name for bit, name in _THROTTLES.items() if mask & bit}
