"""Runs the load generator on a pool of seeded requests, and checks the replies."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gapsbench.errors import JobError, WrongOutputError
from gapsbench.harness import catalog, check
from gapsbench.harness.layout import OK, column
from gapsbench.harness.oracle import Oracle, end_with_parent
from gapsbench.harness.round_trip import RoundTrip
from gapsbench.harness.service import wire
from gapsbench.harness.supply import Supply
from gapsbench.records import Load

GRACE_SECONDS = 2  # After the last window, for the frames that are still unanswered.
_WARM_UP_SECONDS = 0.2
_CONNECTING_SECONDS = 120
_SAMPLES = 8


class CannotLoadError(JobError):
    """The host has not the sockets, or a frame not the room."""


class LateError(Exception):
    """One of the servers that take turns had not answered by the end of its grace."""

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.index = index


class Pool:
    """The first items of a measurement's inputs. Their replies come from the `paper` kernels."""

    def __init__(self, supply: Supply, oracle: Oracle, size: int) -> None:
        inputs, self.size, self._supply = supply.inputs, size, supply
        self.operation = name = inputs.operation
        trip = RoundTrip(inputs, range(size), supply.help)
        self.requests = wire.request_of(name).pack(trip.request)
        outputs = supply.help(name, trip.request)
        records = inputs.form.output.pack_columns(outputs)
        check.every_output(oracle, records)
        trip.finish(outputs, lambda request: supply.help(name, request))
        self.replies = wire.reply_of(name).pack(outputs, status=True)
        self.is_known = "nonce" not in catalog.operations()[name].input.values()

    def check_sample(self, item: int, reply: bytes) -> None:
        """A reply made with the server's own nonce must pass the rest of its protocol."""
        values, _ = wire.reply_of(self.operation).unpack(reply[4:])
        outputs = {field: column(value) for field, value in (values | {"status": OK}).items()}
        supply = self._supply
        trip = RoundTrip(supply.inputs, range(item, item + 1), supply.help)
        trip.finish(outputs, lambda request: supply.help(self.operation, request))


@dataclass(frozen=True)
class Outcome:
    rates: list[float]  # These two by window.
    medians: list[float]
    planned: int
    answered: int
    on_gpu: int
    median: float
    p99: float
    checked_items: list[int]


@dataclass(frozen=True)
class Generator:
    program: Path
    pool: Pool
    threads: int
    seed: int

    def run(self, ports: Sequence[int], load: Load, windows: int) -> list[Outcome]:
        """Several servers take turns, a window each."""
        output = self._output(ports, load, windows)
        if output.startswith("late "):
            raise LateError(int(output.split()[1]))
        return [self._outcome(part, load, windows) for part in output.split("end\n")[:-1]]

    def _outcome(self, output: str, load: Load, windows: int) -> Outcome:
        lines = [line.split() for line in output.splitlines()]
        said = {key: [words[1:] for words in lines if words[0] == key] for key, *_ in lines}
        samples = said.get("sample", [])[:_SAMPLES]
        for item, reply in samples:
            self.pool.check_sample(int(item), bytes.fromhex(reply))
        ((planned, answered, on_gpu, median, p99),) = said["all"]
        return Outcome(
            [float(items) * windows / load.seconds for items, *_ in said["window"]],
            [float(own) for _, own, _ in said["window"] if float(own)],
            *(int(planned), int(answered), int(on_gpu)),
            *(float(median), float(p99)),
            checked_items=[int(item) for item, _ in samples],
        )

    def _output(self, ports: Sequence[int], load: Load, windows: int) -> str:
        pool = self.pool
        if (
            load.packing * max(pool.requests.shape[1], pool.replies.shape[1] + 32)
            > wire.MAX_FRAME_BYTES
        ):
            raise CannotLoadError(f"{load.packing:,} of these items do not fit a frame")
        orders = wire.orders(
            len(ports),
            *map(str, ports),
            *(self.threads, _WARM_UP_SECONDS, load.seconds, GRACE_SECONDS, windows),
            *(wire.code_of(pool.operation), load.connections, load.packing),
            *(load.rate / load.packing, load.burst, load.zipf, self.seed, pool.size),
            *(pool.requests.tobytes(), pool.replies.tobytes() if pool.is_known else b""),
        )
        try:
            result = subprocess.run(
                [self.program, "load"],
                input=orders,
                capture_output=True,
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
