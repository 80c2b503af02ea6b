"""Measured inputs: a function of (seed, operation, workload, index) and of nothing else.

Stored digests depend on this derivation, so it is part of the results format.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gapsbench.harness import catalog
from gapsbench.harness.kinds import KINDS, NUMBER_BYTES, Group, Kind, groups
from gapsbench.harness.reference.operations import evaluate

_BLOCK = 1024  # Items drawn from one stream.

# [k]G for the group's generator and each of the packed scalars k.
Multiplier = Callable[[Group, bytes], bytes]


def _block(label: str, kind: Kind) -> NDArray[np.uint8]:
    """Rejection sampling on the top 64 bits, which misses 2^-62 of the range, and zero."""
    needed = _BLOCK * kind.numbers
    drawn = needed * 3 // 2
    while True:
        stream = hashlib.shake_128(label.encode()).digest(drawn * NUMBER_BYTES)
        numbers = np.frombuffer(stream, np.uint8).reshape(drawn, NUMBER_BYTES)
        tops = np.frombuffer(stream, ">u8")[::4]
        kept = numbers[(tops > 0) & (tops < np.uint64(kind.modulus >> 192))]
        if len(kept) >= needed:
            return kept[:needed].reshape(_BLOCK, kind.size)
        drawn *= 2


def _by_reference(group: Group, scalar: bytes) -> bytes:
    return evaluate(group.fixed_base, [group.generator(), scalar])


@dataclass(frozen=True)
class Inputs:
    seed: int
    operation: str
    workload: str

    def base(self) -> bytes:
        """What the operation's table is built from, if it has one."""
        table = catalog.operations()[self.operation].table
        return b"".join(group.generator() for group in groups(table))

    def packed(self, start: int, stop: int, multiplier: Multiplier) -> bytes:
        """Items start to stop, as the kernel reads them."""
        fields = self._fields(start, stop, multiplier)
        columns = [np.frombuffer(field, np.uint8).reshape(stop - start, -1) for field in fields]
        return np.hstack(columns).tobytes()

    def expected(self, index: int) -> bytes:
        """An item's canonical output, with the reference making its input too."""
        operation = catalog.operations()[self.operation]
        fields = [self.base()] if operation.table else []
        fields += self._fields(index, index + 1, _by_reference)
        return evaluate(self.operation, fields, operation.chain)

    def _fields(self, start: int, stop: int, multiplier: Multiplier) -> list[bytes]:
        fields = []
        for name, kind in catalog.operations()[self.operation].input.items():
            group = KINDS[kind].group
            numbers = self._numbers(name, KINDS["scalar" if group else kind], start, stop)
            fields.append(multiplier(group, numbers) if group else numbers)
        return fields

    def _numbers(self, field: str, kind: Kind, start: int, stop: int) -> bytes:
        label = f"{self.seed}/{self.operation}/{self.workload}/{field}"
        blocks = range(start // _BLOCK, (stop - 1) // _BLOCK + 1)
        items = np.concatenate([_block(f"{label}/{block}", kind) for block in blocks])
        return items[start % _BLOCK :][: stop - start].tobytes()
