"""Derives the inputs of a measurement from the seed, operation, workload and item index alone.

Stored digests depend on this derivation, so it is part of the results format.
"""

import hashlib
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.inputs.record_layout import Column, KernelLayout, Values, column, defaults_of
from gapsbench.inputs.untrusted_values import curve_of, multiples
from gapsbench.inputs.value_types import BLOCK_BYTES, SCALAR, VALUE_TYPES, Numbers
from gapsbench.inputs.workload import Workload
from gapsbench.reference.sm9_curve import SM9

_CHUNK_ITEMS = 1024  # Each chunk of this many items is drawn from a SHAKE stream of its own.
_CHUNK_BYTES = 2**16  # A chunk of long byte strings has fewer items, to stay within this size.


def _stream(label: str, size: int) -> bytes:
    return hashlib.shake_128(label.encode()).digest(size)


def _numbers(label: str, value_type: Numbers) -> Column:
    """Draws a chunk by rejection on the top 64 bits, of which those above the modulus are cleared.

    That misses zero, and the first and last value of those bits.
    """
    size, needed = value_type.number_bytes, _CHUNK_ITEMS * value_type.count
    bits, lower_bits = (value_type.modulus - 1).bit_length(), 8 * size - 64
    drawn = needed * 2**bits // value_type.modulus + needed // 16
    highest_top = np.uint64((value_type.modulus >> lower_bits) - 1)
    while True:
        numbers = column(_stream(label, drawn * size), drawn).copy()
        tops = numbers.view(">u8")[:, 0]
        tops &= np.uint64(2 ** (bits - lower_bits) - 1)
        kept = numbers[(tops > 0) & (tops <= highest_top)]
        if len(kept) >= needed:
            return kept[:needed].reshape(_CHUNK_ITEMS, value_type.size)
        drawn *= 2


@cache
def _master_public(generator: bytes, secret: bytes) -> bytes:
    return SM9.multiply_point(generator, int.from_bytes(secret))


@cache
def _fixed_points(inputs: "SeededInputs") -> bytes:
    curve = curve_of(inputs.operation)
    return multiples(curve, curve.p2, inputs.fixed_scalars())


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
        """The master keys and defaults of the measured operation, or of one of its helpers."""
        values, table = defaults_of(operation), catalog.operations()[operation].table
        values.setdefault("master_key", self.numbers("master_key", range(1)).tobytes())
        if "master_public" in table and (group := VALUE_TYPES[table["master_public"]].group):
            values["master_public"] = _master_public(group.generator(), values["master_key"])
        for field, type_name in table.items():
            if type_name == "block":
                values[field] = self.byte_strings(field, range(1), BLOCK_BYTES).tobytes()
        if "fixed_g2" in table:
            values["fixed_g2"] = _fixed_points(self)
        return values

    def scalars(self, field: str, items: range) -> list[int]:
        """Nonzero numbers below the order of the operation's pairing curve."""
        rows = self.numbers(field, items, Numbers(1, curve_of(self.operation).n)).tobytes()
        return [int.from_bytes(rows[i : i + SCALAR.size]) for i in range(0, len(rows), SCALAR.size)]

    def fixed_scalars(self) -> list[int]:
        """The discrete logarithms of the shared points of a pairing check."""
        is_fixed = "fixed_g2" in catalog.operations()[self.operation].table
        return self.scalars("fixed_g2", range(self.workload.fixed_pairs)) if is_fixed else []

    def numbers(self, field: str, items: range, value_type: Numbers = SCALAR) -> Column:
        return self._draw(field, items, _CHUNK_ITEMS, lambda label: _numbers(label, value_type))

    def byte_strings(self, field: str, items: range, width: int) -> Column:
        rows = max(1, min(_CHUNK_ITEMS, _CHUNK_BYTES // width))
        size = rows * width
        return self._draw(field, items, rows, lambda label: column(_stream(label, size), rows))

    def generator_of(self, item: int) -> random.Random:
        """The generator from which a user's own operation draws one item's input."""
        return random.Random(self._label(str(item)))

    def _label(self, field: str) -> str:
        return f"{self.seed}/{self.operation}/{self.workload}/{field}"

    def _draw(self, field: str, items: range, rows: int, draw: Callable[[str], Column]) -> Column:
        chunks = range(items[0] // rows, items[-1] // rows + 1)
        drawn = np.concatenate([draw(f"{self._label(field)}/{chunk}") for chunk in chunks])
        return drawn[items[0] % rows :][: len(items)]
