"""Starts a timed job's servers as its loads need them, and keeps each for the next load."""

import socket
import struct
from collections.abc import Iterable
from contextlib import ExitStack
from typing import NamedTuple, Self, cast

from gapsbench.common.errors import JobError
from gapsbench.inputs import round_trip
from gapsbench.service import server_process, wire
from gapsbench.service.server import CPU_ONLY_ETA, ServedOperation, ServerOptions
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.plan import Plan

_ANSWER_SECONDS = 60


class ServerKind(NamedTuple):
    """The units and the threshold eta that a server is started with."""

    gpu_unit: str | None
    cpu_unit: str | None
    eta: int

    @classmethod
    def of(cls, sweep: Sweep, eta: int) -> Self:
        on_gpu = eta < CPU_ONLY_ETA and sweep.backend == "cuda"
        return cls(sweep.unit if on_gpu else None, sweep.cpu_unit if eta else None, eta)


class Counters(NamedTuple):
    items: int
    cache_hits: int
    cache_bytes: int

    def hit_rate_since(self, before: Self) -> float | None:
        items = self.items - before.items
        return (self.cache_hits - before.cache_hits) / items if items and self.cache_bytes else None


def counters(port: int) -> Counters:
    """Asks a server for the counters of its first operation."""
    try:
        with (
            socket.create_connection(("127.0.0.1", port), _ANSWER_SECONDS) as connection,
            connection.makefile("rb") as replies,
        ):
            connection.sendall(wire.HEADER.pack(1, wire.COUNTERS_CODE, 0, 0, 0, 0, 0))
            *_, size = wire.HEADER.unpack(replies.read(wire.HEADER.size))
            return Counters(*struct.unpack_from("<8x3Q", replies.read(size)))
    except (OSError, struct.error) as error:
        raise JobError(f"the server no longer answers ({error}). Was it killed?") from error


class ServerPool:
    def __init__(self, plan: Plan, sweep: Sweep) -> None:
        self.options = ServerOptions.for_cores(plan.machine.cores)
        self._builds, self._sweep = plan.builds, sweep
        self._running: dict[ServerKind, tuple[int, ExitStack]] = {}

    def ports(self, kinds: list[ServerKind]) -> list[int]:
        """The ports of these servers. All other servers are stopped first, to free their memory."""
        self.stop([kind for kind in self._running if kind not in kinds])
        return [*map(self.port, kinds)]

    def port(self, kind: ServerKind) -> int:
        if kind not in self._running:
            self._start(kind)
        return self._running[kind][0]

    def stop(self, kinds: Iterable[ServerKind]) -> None:
        """Stops these servers, and raises JobError if one of them had failed."""
        with ExitStack() as stack:
            for kind in {*kinds} & {*self._running}:
                stack.push(self._running.pop(kind)[1])

    def close(self) -> None:
        self.stop(self._running)

    def _start(self, kind: ServerKind) -> None:
        sweep, stack = self._sweep, ExitStack()
        cpu, gpu = (self._builds[n].path if n else None for n in (kind.cpu_unit, kind.gpu_unit))
        served = ServedOperation(
            sweep.operation, round_trip.packed_base(sweep.inputs), kind.eta, cpu, gpu
        )
        program = self._builds[cast(str, sweep.server)].path
        running = stack.enter_context(
            server_process.running(program, self.options.config([served]))
        )
        self._running[kind] = running.port, stack
