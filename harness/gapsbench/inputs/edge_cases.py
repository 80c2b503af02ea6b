"""Inputs that a random batch never has: 0, 1, q - 1, infinity, P ± P, a counter that carries."""

import random
from collections.abc import Iterator
from typing import cast

from gapsbench.catalog import catalog
from gapsbench.inputs.record_layout import Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES, Numbers
from gapsbench.reference.operations import PRIMITIVES
from gapsbench.reference.sm9_curve import SM9, N


def _value(name: str, chance: random.Random) -> bytes:
    kind = cast(Numbers, VALUE_TYPES[name])
    if kind.group:
        return PRIMITIVES[kind.group.fixed_base](kind.group.generator(), _value("scalar", chance))
    m = kind.modulus
    numbers = [
        chance.choice([1, m - 1, chance.randrange(m), chance.randrange(m)])
        for _ in range(kind.count)
    ]
    return b"".join(number.to_bytes(32) for number in numbers)


def _special_inputs(name: str, fields: Values) -> Iterator[Values]:
    """Changes to one random input that lead to the exceptional paths."""
    for field, kind in catalog.operations()[name].given_fields().items():
        numbers = cast(Numbers, VALUE_TYPES[kind])
        size, others = numbers.size, []
        if kind.endswith("scalar"):
            n = numbers.modulus  # With n - 2^255, the lower bits give the top bit's negative.
            scalars = 0, 1, 2**64, (2**248 - 1) // 255, n - 2**255, n - 1
            others = [k.to_bytes(32) for k in scalars]
        elif kind == "gt":
            others = [(1).to_bytes(size)]
        elif not numbers.nonzero:
            others = [bytes(size)]
        if field == "b" and name in ("g1.add", "g2.add"):
            others += [fields["a"], SM9.multiply_point(fields["a"], N - 1)]
        yield from (fields | {field: other} for other in others)


def _block_inputs(has_counter: bool, chance: random.Random) -> list[Values]:
    """Lengths that fill no group of interleaved blocks, and a carry out of each word."""
    if not has_counter:
        return [{"key": chance.randbytes(16), "data": chance.randbytes(16 * n)} for n in (0, 3, 5)]
    counters = (chance.getrandbits(128) | 2**bits - 1 for bits in (32, 64, 96, 128))
    return [
        {"key": chance.randbytes(16), "counter": (c - 1).to_bytes(16), "data": chance.randbytes(69)}
        for c in counters
    ]


def edge_inputs(name: str) -> list[Values]:
    """A scheme has none."""
    operation, chance = catalog.operations()[name], random.Random(name)
    if kernel_layout(name).has_blocks:
        return _block_inputs("counter" in operation.table, chance)
    if name not in PRIMITIVES:
        return []
    inputs = [
        defaults_of(name) | {field: _value(kind, chance) for field, kind in operation.input.items()}
        for _ in range(3)
    ]
    return [*inputs, *_special_inputs(name, inputs[0])]
