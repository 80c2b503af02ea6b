"""Starts a timed job's servers as its loads need them, and keeps each for the next load."""

import socket
import struct
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, Self, cast

from gapsbench.common.errors import JobError
from gapsbench.inputs import round_trip
from gapsbench.results.schema import ECHO
from gapsbench.service import server_process, wire
from gapsbench.service.load_generator import RequestPool
from gapsbench.service.server import ETAS, ServedOperation, ServerOptions
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.plan import Plan

_ANSWER_SECONDS = 60


class ServerKind(NamedTuple):
    """What a server is started with. It has a unit, or None, for each operation and back end."""

    policy: str
    gpu_units: tuple[str | None, ...] = ()
    cpu_units: tuple[str | None, ...] = ()

    @classmethod
    def of(cls, sweeps: Sequence[Sweep], policy: str) -> Self:
        if policy == ECHO:
            return cls(policy)
        on_gpu = policy != "cpu" and sweeps[0].backend == "cuda"
        gpu_units = tuple(sweep.unit if on_gpu else None for sweep in sweeps)
        return cls(policy, gpu_units, tuple(sweep.cpu_unit for sweep in sweeps))


class Counters(NamedTuple):
    items: int
    cache_hits: int
    cache_bytes: int

    def hit_rate_since(self, before: Self) -> float | None:
        items = self.items - before.items
        return (self.cache_hits - before.cache_hits) / items if items and self.cache_bytes else None


def counters(port: int) -> list[Counters]:
    """Asks a server for the counters of each of its operations."""
    try:
        with (
            socket.create_connection(("127.0.0.1", port), _ANSWER_SECONDS) as connection,
            connection.makefile("rb") as replies,
        ):
            connection.sendall(wire.HEADER.pack(1, wire.COUNTERS_CODE, 0, 0, 0, 0, 0))
            *_, size = wire.HEADER.unpack(replies.read(wire.HEADER.size))
            return [Counters(*row) for row in struct.iter_unpack("<8x3Q", replies.read(size))]
    except (OSError, struct.error) as error:
        raise JobError(f"the server no longer answers ({error}). Was it killed?") from error


class ServerPool:
    """The servers that offer the operations of `sweeps`, in that order and for their inputs."""

    def __init__(self, plan: Plan, sweeps: Sequence[Sweep], pools: Sequence[RequestPool]) -> None:
        self.options = ServerOptions.for_cores(plan.machine.cores)
        self._builds, self._sweeps = plan.builds, sweeps
        self._reply_bytes = {pool.operation: pool.replies.shape[1] for pool in pools}
        self._running: dict[ServerKind, tuple[int, ExitStack]] = {}

    def ports(self, kinds: list[ServerKind]) -> list[int]:
        """The ports of these servers. All other servers are stopped first, to free their memory."""
        self.stop([kind for kind in self._running if kind not in kinds])
        for kind in kinds:
            if kind not in self._running:
                self._start(kind)
        return [self._running[kind][0] for kind in kinds]

    def counters(self, kind: ServerKind) -> list[Counters]:
        """A running server's counters, for each operation. The echo server has computed nothing."""
        if kind.policy == ECHO:
            return [Counters(0, 0, 0)] * len(self._sweeps)
        return counters(self._running[kind][0])

    def stop(self, kinds: Iterable[ServerKind]) -> None:
        """Stops these servers, and raises JobError if one of them had failed."""
        with ExitStack() as stack:
            for kind in {*kinds} & {*self._running}:
                stack.push(self._running.pop(kind)[1])

    def close(self) -> None:
        self.stop(self._running)

    def _config(self, kind: ServerKind) -> bytes:
        if kind.policy == ECHO:
            return self.options.echo_config(self._reply_bytes)

        def path(unit: str | None) -> Path | None:
            return self._builds[unit].path if unit else None

        eta = ETAS[kind.policy]
        served = [
            ServedOperation(
                sweep.operation, round_trip.packed_base(sweep.inputs), eta, path(cpu), path(gpu)
            )
            for sweep, gpu, cpu in zip(self._sweeps, kind.gpu_units, kind.cpu_units, strict=True)
        ]
        return self.options.config(served)

    def _start(self, kind: ServerKind) -> None:
        program, stack = self._builds[cast(str, self._sweeps[0].server)].path, ExitStack()
        command = "echo" if kind.policy == ECHO else "serve"
        running = stack.enter_context(server_process.running(program, self._config(kind), command))
        self._running[kind] = running.port, stack
