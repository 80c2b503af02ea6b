"""Runs the load generator on a pool of seeded requests, and checks the replies."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks import check
from gapsbench.checks.input_cache import InputCache
from gapsbench.checks.reference_pool import ReferencePool, end_with_parent
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.inputs.record_layout import OK, Column, column
from gapsbench.results.schema import Load
from gapsbench.service import wire
from gapsbench.service.kept_replies import KeptReplies
from gapsbench.service.replay import Drawn, Replay

GRACE_SECONDS = 2  # After the last window, for the frames that are still unanswered.
_CONNECTING_SECONDS = 120
_CHECKED_BYTES = 2**24  # Of requests and replies, in one batch of the helper kernels.


class CannotLoadError(JobError):
    """A load cannot run here, as when the host lacks the sockets or the memory for it."""


class FrameTooLargeError(CannotLoadError):
    """The protocol has no frame for so many of these items."""


class LateServerError(Exception):
    """One of the servers that take turns had not answered by the end of its grace."""

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.index = index


class RequestPool:
    """The first items of a measurement's inputs. Their replies come from the `paper` kernels."""

    def __init__(self, input_cache: InputCache, reference: ReferencePool, size: int) -> None:
        inputs, self.size, self._input_cache = input_cache.inputs, size, input_cache
        self.operation = name = inputs.operation
        self._replay = Replay(inputs, size, input_cache.run_helper)
        trip = self._replay.of_pool()
        self.requests = wire.request_of(name).pack(trip.request)
        outputs = input_cache.run_helper(name, trip.request)
        records = inputs.layout.output.pack_columns(outputs)
        check.every_output(reference, records)
        trip.finish(outputs, lambda request: input_cache.run_helper(name, request))
        self.replies = wire.reply_of(name).pack(outputs, status=True)
        self._outputs = outputs
        # The generator compares any other operation's replies with the pool's, as they come.
        draws_nonces = "nonce" in catalog.operations()[name].input.values()
        self.kept = KeptReplies(self.replies.shape[1]) if draws_nonces else None

    def check_replies(self, drawn: Drawn, replies: Column) -> None:
        """Every reply made with the server's own nonce must pass the rest of its protocol."""
        step = max(1, _CHECKED_BYTES // (self.requests.shape[1] + self.replies.shape[1]))
        for start in range(0, len(drawn), step):
            self._check_batch(drawn[start : start + step], replies[start : start + step])

    def _check_batch(self, drawn: Drawn, replies: Column) -> None:
        fields, input_cache = wire.reply_of(self.operation), self._input_cache
        outputs, framing = fields.unpack_replies(replies, self._outputs)
        _, due = fields.unpack_replies(self.replies[:1], self._outputs)
        wrong = check.first_difference(framing, np.broadcast_to(due, framing.shape))
        if wrong is not None:
            raise WrongOutputError(
                f"a reply to item {drawn[wrong]} has a wrong status or length "
                f"(seed {input_cache.inputs.seed}). Its time was not stored."
            )
        outputs["status"] = column(OK)
        self._replay.of(drawn).finish(
            outputs, lambda request: input_cache.run_helper(self.operation, request)
        )


@dataclass(frozen=True)
class LoadResult:
    rates: list[float]  # These two by window.
    medians: list[float]
    planned: int
    answered: int
    on_gpu: int
    median: float
    p99: float


def _outcome(output: str, load: Load, windows: int) -> LoadResult:
    *of_windows, of_all = (line.split()[1:] for line in output.splitlines())
    planned, answered, on_gpu, median, p99 = of_all
    return LoadResult(
        [float(items) * windows / load.seconds for items, *_ in of_windows],
        [float(own) for _, own, _ in of_windows if float(own)],
        *(int(planned), int(answered), int(on_gpu)),
        *(float(median), float(p99)),
    )


@dataclass(frozen=True)
class LoadGenerator:
    program: Path
    pool: RequestPool
    threads: int
    seed: int
    warm_up_seconds: float = 0.2

    def run(self, ports: Sequence[int], load: Load, windows: int) -> list[LoadResult]:
        """Several servers take turns, a window each. Every reply is checked."""
        return self.send(ports, load, windows)()

    def send(
        self, ports: Sequence[int], load: Load, windows: int
    ) -> Callable[[], list[LoadResult]]:
        """Runs the load. What it returns checks the replies: call that before the next load."""
        kept = self.pool.kept
        while (output := self._output(ports, load, windows)) == "full\n" and kept:
            if not kept.grow():
                raise CannotLoadError(
                    f"its replies must be kept to be checked, and need more than "
                    f"{kept.size / 1e6:,.0f} MB, a quarter of the memory. Lower `seconds:`"
                )
        if output.startswith("late "):
            raise LateServerError(int(output.split()[1]))
        *parts, last = output.split("end\n")

        def checked() -> list[LoadResult]:
            if kept:
                self.pool.check_replies(*kept.read(int(last.removeprefix("kept "))))
            return [_outcome(part, load, windows) for part in parts]

        return checked

    def _output(self, ports: Sequence[int], load: Load, windows: int) -> str:
        pool, kept = self.pool, self.pool.kept
        item_bytes = max(pool.requests.shape[1], pool.replies.shape[1] + 32)
        if load.packing > min(wire.MAX_FRAME_ITEMS, wire.MAX_FRAME_BYTES // item_bytes):
            raise FrameTooLargeError(f"{load.packing:,} of these items do not fit a frame")
        config = wire.orders(
            len(ports),
            *map(str, ports),
            *(self.threads, self.warm_up_seconds, load.seconds, GRACE_SECONDS, windows),
            *(wire.code_of(pool.operation), load.connections, load.packing),
            *(load.rate / load.packing, load.burst, load.zipf, self.seed, pool.size),
            *(pool.replies.shape[1], pool.requests.tobytes()),
            *((b"", kept.descriptor, kept.capacity) if kept else (pool.replies.tobytes(),)),
        )
        try:
            result = subprocess.run(
                [self.program, "load"],
                input=config,
                capture_output=True,
                pass_fds=[kept.descriptor] if kept else [],
                timeout=len(ports) * (2 * load.seconds + windows * GRACE_SECONDS)
                + _CONNECTING_SECONDS,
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
        return result.stdout.decode()
