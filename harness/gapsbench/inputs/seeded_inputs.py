"""Measured inputs: a function of (seed, operation, workload, index) and of nothing else.

Stored digests depend on this derivation, so it is part of the results format.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.inputs.record_layout import Column, KernelLayout, Values, column, defaults_of
from gapsbench.inputs.value_types import (
    BLOCK_BYTES,
    NUMBER_BYTES,
    SCALAR,
    VALUE_TYPES,
    Group,
    Numbers,
)
from gapsbench.inputs.workload import Workload
from gapsbench.reference.sm9_curve import SM9

_BLOCK = 1024  # Items drawn from one stream.
_BLOCK_BYTES = 2**16  # Of long texts, a stream gives fewer.


def _stream(label: str, size: int) -> bytes:
    return hashlib.shake_128(label.encode()).digest(size)


def _numbers(label: str, kind: Numbers) -> Column:
    """Rejection sampling on the top 64 bits, which misses 2^-62 of the range, and zero."""
    needed = _BLOCK * kind.count
    drawn = needed * 2**256 // kind.modulus + needed // 16
    while True:
        stream = _stream(label, drawn * NUMBER_BYTES)
        tops = np.frombuffer(stream, ">u8")[::4]
        kept = column(stream, drawn)[(tops > 0) & (tops <= np.uint64((kind.modulus >> 192) - 1))]
        if len(kept) >= needed:
            return kept[:needed].reshape(_BLOCK, kind.size)
        drawn *= 2


@cache
def _public(group: Group, secret: bytes) -> bytes:
    return SM9.multiply_point(group.generator(), int.from_bytes(secret))


@dataclass(frozen=True)
class SeededInputs:
    seed: int
    operation: str
    workload: Workload

    @property
    def layout(self) -> KernelLayout:
        return self.workload.layout(self.operation)

    @property
    def nonce_key(self) -> bytes:
        return _stream(self._label("nonces"), 32)

    def shared(self, operation: str) -> Values:
        """The master keys and defaults, for this operation or for one that helps it."""
        values, table = defaults_of(operation), catalog.operations()[operation].table
        values.setdefault("master_key", self.numbers("master_key", range(1)).tobytes())
        if "master_public" in table and (group := VALUE_TYPES[table["master_public"]].group):
            values["master_public"] = _public(group, values["master_key"])
        for field in (field for field, kind in table.items() if kind == "block"):
            values[field] = self.byte_strings(field, range(1), BLOCK_BYTES).tobytes()
        return values

    def numbers(self, field: str, items: range, kind: Numbers = SCALAR) -> Column:
        return self._blocks(field, items, _BLOCK, lambda label: _numbers(label, kind))

    def byte_strings(self, field: str, items: range, width: int) -> Column:
        rows = max(1, min(_BLOCK, _BLOCK_BYTES // width))
        return self._blocks(field, items, rows, lambda at: column(_stream(at, rows * width), rows))

    def _label(self, field: str) -> str:
        return f"{self.seed}/{self.operation}/{self.workload}/{field}"

    def _blocks(self, field: str, items: range, rows: int, draw: Callable[[str], Column]) -> Column:
        blocks = range(items[0] // rows, items[-1] // rows + 1)
        drawn = np.concatenate([draw(f"{self._label(field)}/{block}") for block in blocks])
        return drawn[items[0] % rows :][: len(items)]
