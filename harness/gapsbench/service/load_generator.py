"""Runs the load generator on pools of seeded requests, and checks the replies."""

import json
import math
import subprocess
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks import check
from gapsbench.checks.input_cache import InputCache
from gapsbench.checks.reference_pool import ReferencePool, end_with_parent
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.inputs.record_layout import OK, Column, column
from gapsbench.results.schema import Load
from gapsbench.service import config, wire
from gapsbench.service.kept_replies import KeptReplies
from gapsbench.service.replay import Drawn, Replay

GRACE_SECONDS = 2  # How long unanswered frames are awaited after the last window.
_CONNECTING_SECONDS = 120
_CHECKED_BYTES = 2**24  # The requests and replies that the helper kernels check in one batch.


class CannotLoadError(JobError):
    """A load cannot run here, as when the host lacks the sockets or the memory for it."""


@dataclass
class LateServerError(Exception):
    """One of the servers that take turns had not answered GRACE_SECONDS after its turn."""

    index: int


class RequestPool:
    """The items that loads draw from, which are a measurement's first inputs, and their replies."""

    def __init__(self, input_cache: InputCache, reference: ReferencePool, size: int) -> None:
        inputs = input_cache.inputs
        self.operation, self.size, self._seed = inputs.operation, size, inputs.seed
        self._compute = partial(input_cache.run_helper, self.operation)
        self._replay = Replay(inputs, size, input_cache.run_helper)
        self._reply_format = wire.reply_of(self.operation)
        round_trip = self._replay.of_pool()
        self._outputs = self._compute(round_trip.request)
        check.every_output(reference, inputs.layout.output.pack_columns(self._outputs))
        round_trip.finish(self._outputs, self._compute)
        self.requests = wire.request_of(self.operation).pack(round_trip.request)
        self.replies = self._reply_format.pack(self._outputs, status=True)
        # Without a nonce, the generator compares each reply with the pool's as it comes.
        draws_nonces = "nonce" in catalog.operations()[self.operation].input.values()
        self.kept = KeptReplies(self.replies.shape[1]) if draws_nonces else None

    def settings(self) -> dict[str, object]:
        """What the load generator must know of the pool."""
        settings: dict[str, object] = {
            "name": self.operation,
            "operation": wire.code_of(self.operation),
            "pool_items": self.size,
            "requests": self.requests.tobytes(),
            "reply_bytes": self.replies.shape[1],
            "expected_replies": b"" if self.kept else self.replies.tobytes(),
        }
        if kept := self.kept:
            settings |= {"kept_descriptor": kept.descriptor, "kept_capacity": kept.capacity}
        return settings

    @property
    def max_packing(self) -> int:
        # The server bounds a reply by its output records, whose padding can add up to 32 bytes.
        item_bytes = max(self.requests.shape[1], self.replies.shape[1] + 32)
        return min(wire.MAX_FRAME_ITEMS, wire.MAX_FRAME_BYTES // item_bytes)

    def check_replies(self, drawn: Drawn, replies: Column) -> None:
        """Takes each reply that depends on the server's nonce through the rest of its protocol."""
        step = max(1, _CHECKED_BYTES // (self.requests.shape[1] + self.replies.shape[1]))
        for start in range(0, len(drawn), step):
            self._check_batch(drawn[start : start + step], replies[start : start + step])

    def _check_batch(self, drawn: Drawn, replies: Column) -> None:
        outputs, framing = self._reply_format.unpack_replies(replies, self._outputs)
        _, expected = self._reply_format.unpack_replies(self.replies[:1], self._outputs)
        wrong = check.first_difference(framing, np.broadcast_to(expected, framing.shape))
        if wrong is not None:
            raise WrongOutputError(
                f"a reply to item {drawn[wrong]} of {self.operation} has a wrong status or length "
                f"(seed {self._seed}). Its time was not stored."
            )
        self._replay.of(drawn).finish(outputs | {"status": column(OK)}, self._compute)


@dataclass(frozen=True)
class LoadResult:
    """What a server did for one operation. Counts are of frames, and latencies are in seconds."""

    rates: list[float]  # The items a second in each window.
    medians: list[float]  # The median latency of each window that has an answered frame.
    planned: int
    answered: int
    on_gpu: int
    median: float
    p99: float


@dataclass(frozen=True)
class LoadGenerator:
    """Runs loads on servers at loopback ports. Several servers take turns, of one window each.

    A server gets the operations of all the pools at the same time, each with the whole load.
    """

    program: Path
    pools: Sequence[RequestPool]
    threads: int
    seed: int
    warm_up_seconds: float = 0.2

    @property
    def threads_per_operation(self) -> int:
        return math.ceil(self.threads / len(self.pools))

    @property
    def _kept(self) -> list[KeptReplies]:
        return [pool.kept for pool in self.pools if pool.kept]

    def run(self, ports: Sequence[int], load: Load, windows: int) -> list[LoadResult]:
        """Runs a load, and checks every reply. Returns each server's result for each pool."""
        return self.send(ports, load, windows)()

    def send(
        self, ports: Sequence[int], load: Load, windows: int, echo_ports: Collection[int] = ()
    ) -> Callable[[], list[LoadResult]]:
        """Runs a load. Before the next, call the returned function, which checks the replies.

        Of the servers among `echo_ports`, only the replies' headers and sizes are checked.
        """
        servers = [{"port": port, "echoes": int(port in echo_ports)} for port in ports]
        files = self._kept
        while "full" in (report := self._run_program(servers, load, windows)):
            if not all(file.grow(len(files)) for file in files):
                raise CannotLoadError(
                    "its replies must be kept to be checked, and need more than "
                    f"{sum(file.size for file in files) / 1e6:,.0f} MB, a quarter of the memory. "
                    "Lower `seconds:`"
                )
        if "late" in report:
            raise LateServerError(report["late"])

        def checked_results() -> list[LoadResult]:
            for pool, count in zip(self.pools, report["kept"], strict=True):
                if pool.kept:
                    pool.check_replies(*pool.kept.read(count))
            return [LoadResult(**result) for result in report["results"]]

        return checked_results

    def _run_program(
        self, servers: list[dict[str, int]], load: Load, windows: int
    ) -> dict[str, Any]:
        """Returns the report that harness/native/server/load_generator.cpp describes."""
        if load.packing > min(pool.max_packing for pool in self.pools):
            raise CannotLoadError(f"{load.packing:,} of these items do not fit a frame")
        # Each thread adds its index to the seed. With equal seeds, requests would arrive in step.
        seeds = ((self.seed + i * self.threads) % 2**64 for i in range(len(self.pools)))
        settings = {
            "servers": servers,
            "operations": [
                load.model_dump() | pool.settings() | {"seed": seed}
                for pool, seed in zip(self.pools, seeds, strict=True)
            ],
            "threads_per_operation": self.threads_per_operation,
            "seconds": load.seconds,
            "windows": windows,
            "warm_up_seconds": self.warm_up_seconds,
            "grace_seconds": GRACE_SECONDS,
        }
        longest_load = len(servers) * (2 * load.seconds + windows * GRACE_SECONDS)
        try:
            result = subprocess.run(
                [self.program, "load"],
                input=config.encode(settings),
                capture_output=True,
                pass_fds=[file.descriptor for file in self._kept],
                timeout=_CONNECTING_SECONDS + longest_load,
                preexec_fn=end_with_parent,
            )
        except subprocess.TimeoutExpired as error:
            raise JobError("the load generator hung, and was stopped.") from error
        if result.returncode:
            why = result.stderr.decode(errors="replace").strip().removeprefix("error: ")[:2000]
            if why.startswith("a reply"):
                raise WrongOutputError(f"{why} (seed {self.seed}). Its time was not stored.")
            lacks_sockets = why.startswith("cannot") and "refused" not in why
            raise CannotLoadError(why) if lacks_sockets else JobError(f"the load failed: {why}")
        return dict(json.loads(result.stdout))
