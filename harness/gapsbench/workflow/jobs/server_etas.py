"""Chooses each operation's η for a load's server, and searches for it if the policy says so."""

from dataclasses import replace

from gapsbench.service.load_generator import CannotLoadError, LateServerError, LoadGenerator
from gapsbench.service.server import CPU_ONLY_ETA, FIXED_ETAS
from gapsbench.service.threshold import Threshold
from gapsbench.workflow.jobs.server_loads import ServerLoad
from gapsbench.workflow.jobs.server_pool import ServerKind, ServerPool

# How long a server gets lone frames of one size. A server's operations share these seconds, and the
# warm-up too, so that a search takes about as long for many operations as for one.
_SECONDS = 0.24
_MIN_SECONDS = 0.04
_LONGER_SECONDS = (0.8, 8)  # These lengths are tried while no frame is answered.
_TURN_SECONDS = 0.03
_MIN_TURNS = 4


class ServerEtas:
    """Searches with one operation at a time, on two servers that offer all of them."""

    def __init__(self, servers: ServerPool, generator: LoadGenerator) -> None:
        self._servers, self._generator = servers, generator
        self._thresholds: dict[tuple[ServerKind, ServerKind, int], Threshold] = {}

    def of(self, load: ServerLoad) -> list[int]:
        """For each operation, the longest queue that goes to the CPU."""
        if (policy := load.settings.policy) in FIXED_ETAS:
            return [FIXED_ETAS[policy]] * len(load.sweeps)
        return [self._measured(load, index) for index in range(len(load.sweeps))]

    def forget(self) -> None:
        self._thresholds.clear()

    def _measured(self, load: ServerLoad, index: int) -> int:
        cpu, gpu = (
            ServerKind.of(load.sweeps, [eta] * len(load.sweeps)) for eta in (CPU_ONLY_ETA, 0)
        )

        def on_cpu(size: int) -> float:
            return self._lone_latencies([self._servers.port(cpu)], index, size)[0]

        def on_both(size: int) -> list[float]:
            return self._lone_latencies(self._servers.ports([cpu, gpu]), index, size)

        known = self._thresholds.get((cpu, gpu, index))
        if not (known and known.still_holds_for(load.settings.packing, on_cpu)):
            known = self._thresholds[cpu, gpu, index] = Threshold.search(on_both)
        return known.eta

    def _lone_latencies(self, ports: list[int], index: int, size: int) -> list[float]:
        """The median latency of a lone frame on each server, or zero if it did not answer."""
        pools = self._generator.pools
        warm_up = self._generator.warm_up_seconds / len(pools)
        generator = replace(self._generator, pools=[pools[index]], warm_up_seconds=warm_up)
        seconds = max(_SECONDS / len(pools), _MIN_SECONDS)
        turns = max(round(seconds / _TURN_SECONDS), _MIN_TURNS)
        try:
            return generator.lone_latencies(ports, size, (seconds, *_LONGER_SECONDS), turns)
        except (CannotLoadError, LateServerError):
            self._servers.close()
            return [0, 0]
