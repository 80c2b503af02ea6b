"""Describes the server: its build, its options, and the config that starts it."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.common.files import read_bytes
from gapsbench.host.toolchain import Target
from gapsbench.service import wire
from gapsbench.service.config import encode

PAPER_ETA = 20
CPU_ONLY_ETA = 2**62  # No queue is longer than this, so the GPU gets nothing.
# The eta of each policy. Without one, the server goes by the latencies that it measures.
ETAS = {"cpu": CPU_ONLY_ETA, "gpu": 0, "paper": PAPER_ETA, "measured": None}

# The most items that a CPU thread computes, or nonces that it prepares, at a time. More would only
# make other requests wait.
_ITEMS_PER_CPU_THREAD = 32


def program(target: Target, flags: str = "") -> Build:
    """The build of the program with the servers and the load generator. `flags` is a CMake list."""
    if not flags and target.is_draft:
        flags = "-O1"
    return Build(
        label=f"the server ({target.backend})",
        stem=f"service-{target.backend}",
        project=paths.NATIVE / "server",
        product="service",
        target=target,
        definitions=build.language(target) | {"FLAGS": flags},
    )


@dataclass(frozen=True)
class ServedOperation:
    """An operation that a server offers. Without a unit, a back end computes nothing."""

    operation: str
    base: bytes
    eta: int | None
    cpu_unit: Path | None
    gpu_unit: Path | None

    def settings(self) -> dict[str, object]:
        return asdict(self) | {
            "code": wire.code_of(self.operation),
            "request": wire.request_settings(self.operation),
            "reply": wire.reply_settings(self.operation),
        }


@dataclass(frozen=True)
class ServerOptions:
    """The options of `serve`, under the names by which the server reads them."""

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
    memory: int = 2**30  # In bytes.
    patience: float = 10

    @classmethod
    def for_cores(cls, cores: int) -> "ServerOptions":
        """Half of the cores compute, a quarter move bytes, and the rest wait for the GPU."""
        return cls(network_threads=max(1, cores // 4), cpu_threads=max(1, cores // 2))

    def config(self, operations: Sequence[ServedOperation], public_keys: bytes = b"") -> bytes:
        """The server's stdin, which harness/native/server/server.cpp reads."""
        cpu_items = _ITEMS_PER_CPU_THREAD * self.cpu_threads
        derived = {
            "cpu_batch": min(self.batch, cpu_items),
            "cpu_nonces": min(self.nonces, cpu_items),
            "public_keys": public_keys,
            "operations": [operation.settings() for operation in operations],
        }
        return encode(asdict(self) | derived)

    def echo_config(self, reply_bytes: Mapping[str, int]) -> bytes:
        """The stdin of an echo server that gives each operation's items replies of these sizes."""
        operations = [{"code": wire.code_of(k), "reply_bytes": v} for k, v in reply_bytes.items()]
        return encode({"network_threads": self.network_threads, "operations": operations})


class StoredEta(NamedTuple):
    threads: int
    eta: int


def read_etas(path: Path, cpu_threads: int) -> dict[str, StoredEta]:
    """Reads an eta.csv. Each operation gets its row for our CPU with the nearest thread count."""
    data, rows = read_bytes(path, 2**20), []
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, or a spreadsheet's UTF-16.
        for row in csv.DictReader(io.StringIO(text, newline=""), restval=""):
            if row["cpu_backend"] == "cpu":
                eta = int(row["eta"].strip() or CPU_ONLY_ETA)
                rows.append((row["operation"], StoredEta(int(row["threads"]), eta)))
    except (KeyError, ValueError, csv.Error) as error:
        raise InputError(f"{path} is no eta.csv of `reproduce gaps/fig5` ({error}).") from error
    if not all(0 <= row.eta <= CPU_ONLY_ETA for _, row in rows):
        raise InputError(f"{path} has an eta below 0, or past {CPU_ONLY_ETA}.")
    # The nearest row comes last, and so replaces the others.
    return dict(sorted(rows, key=lambda row: abs(row[1].threads - cpu_threads), reverse=True))
