"""Makes inputs that no random batch has: 0, 1, q - 1, infinity, P ± P, a counter that carries."""

import random
from collections.abc import Iterator
from typing import cast

from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.inputs import untrusted_values, user_operations
from gapsbench.inputs.record_layout import Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES, Numbers
from gapsbench.reference.operations import PRIMITIVES


def _number_types(fields: dict[str, str]) -> dict[str, Numbers]:
    return {field: cast(Numbers, VALUE_TYPES[type_name]) for field, type_name in fields.items()}


def _random_value(numbers: Numbers, rng: random.Random) -> bytes:
    if group := numbers.group:
        return PRIMITIVES[group.fixed_base](group.generator(), _random_value(group.scalar, rng))
    m = numbers.modulus
    candidates = ([1, m - 1, rng.randrange(m), rng.randrange(m)] for _ in range(numbers.count))
    return b"".join(rng.choice(four).to_bytes(numbers.number_bytes) for four in candidates)


def _eigenvalues(curve: str | None) -> list[int]:
    """Scalars by which a pairing curve's endomorphisms multiply. They split with parts of zero."""
    return [-curves()[curve].q, curves()[curve].q ** 2] if curve else []


def _special_inputs(name: str, fields: Values) -> Iterator[Values]:
    """Yields copies of a random input in which one field leads to an exceptional path."""
    operation = catalog.operations()[name]
    for field, type_name in operation.given_fields().items():
        numbers = cast(Numbers, VALUE_TYPES[type_name])
        others = []
        if type_name.endswith("scalar"):
            n = numbers.modulus
            # In n without its top bit, the lower bits give the negative of that bit.
            scalars = 0, 1, 2**64, (2**248 - 1) // 255, n - 2 ** (n.bit_length() - 1), n - 1
            others = [(k % n).to_bytes(32) for k in (*scalars, *_eigenvalues(operation.curve))]
        elif type_name.endswith("gt"):
            others = [(1).to_bytes(numbers.size)]
        elif not numbers.nonzero:
            others = [bytes(numbers.size)]
        if field == "b" and (group := numbers.group):
            minus_one = (group.scalar.modulus - 1).to_bytes(32)
            others += [fields["a"], PRIMITIVES[group.fixed_base](fields["a"], minus_one)]
        yield from (fields | {field: other} for other in others)


def _largest_inputs(types: dict[str, Numbers]) -> list[Values]:
    """For an operation in a field: every number is q - 1, or is that in Montgomery form.

    These inputs come nearest to the bounds of sums that a kernel does not reduce at once.
    """
    (first, *_) = types.values()
    if any(t.group or t.modulus != first.modulus or t.modulus % 2 == 0 for t in types.values()):
        return []
    q, size = first.modulus, first.number_bytes
    return [
        {field: number.to_bytes(size) * t.count for field, t in types.items()}
        for number in (q - 1, q - pow(256, -size, q))
    ]


def _block_inputs(has_counter: bool, rng: random.Random) -> list[Values]:
    """SM4 inputs that fill no group of interleaved blocks, or whose counter has a long carry."""
    if not has_counter:
        return [{"key": rng.randbytes(16), "data": rng.randbytes(16 * n)} for n in (0, 3, 5)]
    counters = (rng.getrandbits(128) | 2**bits - 1 for bits in (32, 64, 96, 128))
    return [
        {"key": rng.randbytes(16), "counter": (c - 1).to_bytes(16), "data": rng.randbytes(69)}
        for c in counters
    ]


def edge_inputs(name: str) -> list[Values]:
    """The edge cases of an operation. For SM9's schemes and the signatures, the list is empty."""
    operation, rng = catalog.operations()[name], random.Random(name)
    if users := user_operations.LOADED.get(name):
        return users.edge_cases
    if kernel_layout(name).has_blocks:
        return _block_inputs("counter" in operation.table, rng)
    if name == "sm3.hash":  # These lengths leave every amount of room for the padding.
        return [{"message": rng.randbytes(length)} for length in range(130)]
    if operation.protocol == "membership":
        return list(untrusted_values.membership_edge_inputs(name))
    if operation.protocol == "pairing_check":
        return list(untrusted_values.pairing_check_edge_inputs(name))
    if name not in PRIMITIVES:
        return []
    types, defaults = _number_types(operation.input), defaults_of(name)
    inputs = [defaults | {k: _random_value(t, rng) for k, t in types.items()} for _ in range(3)]
    largest = [] if operation.table else _largest_inputs(types)
    return [*inputs, *_special_inputs(name, inputs[0]), *largest]
