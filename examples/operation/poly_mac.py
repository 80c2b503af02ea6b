"""Declares a new operation: a polynomial with 16 coefficients, at one point, modulo 2^31 - 1.

The file's name is the operation's. Its kernels are poly_mac.cu and poly_mac.cpp.
"""

import random

PRIME = 2**31 - 1

# A field has a number of bytes, or one of gapsbench's types, such as "fq", "scalar" or "g1".
inputs = {"x": 4, "coefficients": 64}
outputs = {"value": 4}


def reference(x: bytes, coefficients: bytes) -> dict[str, bytes]:
    """Computes one item. Every output of a kernel is checked against this."""
    value = 0
    for i in range(0, 64, 4):
        coefficient = int.from_bytes(coefficients[i : i + 4], "little")
        value = (value * int.from_bytes(x, "little") + coefficient) % PRIME
    return {"value": value.to_bytes(4, "little")}


def random_input(generator: random.Random) -> dict[str, bytes]:
    """Draws one item's input. Without this function, each field is random within its type."""
    x = generator.randrange(PRIME).to_bytes(4, "little")
    return {"x": x, "coefficients": generator.randbytes(64)}


# A kernel must get these right too, before it is timed.
edge_cases = [
    {"x": x.to_bytes(4, "little"), "coefficients": b"\xff" * 64} for x in (0, 1, PRIME - 1)
]
