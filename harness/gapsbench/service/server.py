"""The server's builds, its options, and the config that start it."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.files import read_bytes
from gapsbench.host.toolchain import Target
from gapsbench.service import wire
from gapsbench.service.wire import Order

PAPER_ETA = 20
CPU_ONLY_ETA = 2**62  # As an eta: the GPU gets nothing.
FIXED_ETAS = {"cpu": CPU_ONLY_ETA, "gpu": 0, "paper": PAPER_ETA}  # By policy.

_CPU_ITEMS = 32  # For each thread, in a batch or of nonces. More would only make others wait.


def program(target: Target, flags: str = "") -> Build:
    return Build(
        label=f"the server ({target.backend})",
        stem=f"service-{target.backend}",
        project=paths.NATIVE / "server",
        product="service",
        target=target,
        definitions=build.language(target) | {"FLAGS": flags or "-O1" * target.is_draft},
    )


@dataclass(frozen=True)
class ServedOperation:
    operation: str
    base: bytes
    eta: int
    cpu_unit: Path | None
    gpu_unit: Path | None

    def config(self) -> Iterator[Order]:
        yield from (wire.code_of(self.operation), self.eta, self.operation)
        yield from (str(self.cpu_unit or ""), str(self.gpu_unit or ""), self.base)
        yield from wire.shapes(self.operation)


@dataclass(frozen=True)
class ServerOptions:
    network_threads: int
    cpu_threads: int
    host: str = "127.0.0.1"
    port: int = 0
    gpu_threads: int = 5
    streams: int = 4
    nonces: int = 2**16
    queue: int = 2**18
    batch: int = 2**16
    connections: int = 2**15
    memory: int = 2**30
    patience: float = 10

    @classmethod
    def for_cores(cls, cores: int) -> "ServerOptions":
        """Half of the cores compute, a quarter move bytes, and the rest wait for the GPU."""
        return cls(network_threads=max(1, cores // 4), cpu_threads=max(1, cores // 2))

    def config(self, offered: Sequence[ServedOperation], public_keys: bytes = b"") -> bytes:
        """As harness/native/server/serve.cpp reads them."""
        few = _CPU_ITEMS * self.cpu_threads
        return wire.orders(
            *(self.host, str(self.port), self.network_threads, self.connections),
            *(self.cpu_threads, min(self.batch, few), min(self.nonces, few)),
            *(self.gpu_threads, self.streams, self.batch, self.nonces),
            *(self.queue, self.memory, self.patience, public_keys, len(offered)),
            *(part for one in offered for part in one.config()),
        )


class StoredEta(NamedTuple):
    threads: int
    eta: int


def read_etas(path: Path, cpu_threads: int) -> dict[str, StoredEta]:
    """Each operation's row for our CPU back end with the nearest number of threads."""
    data = read_bytes(path, 2**20)
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, or a spreadsheet's UTF-16.
        rows = [
            (
                row["operation"],
                StoredEta(int(row["threads"]), int(row["eta"].strip() or CPU_ONLY_ETA)),
            )
            for row in csv.DictReader(io.StringIO(text, newline=""), restval="")
            if row["cpu_backend"] == "cpu"
        ]
    except (KeyError, ValueError, csv.Error) as error:
        raise InputError(f"{path} is no eta.csv of `reproduce gaps/fig5` ({error}).") from error
    if not all(0 <= row.eta <= CPU_ONLY_ETA for _, row in rows):
        raise InputError(f"{path} has an eta below 0, or past {CPU_ONLY_ETA}.")
    return dict(sorted(rows, key=lambda row: abs(row[1].threads - cpu_threads), reverse=True))
