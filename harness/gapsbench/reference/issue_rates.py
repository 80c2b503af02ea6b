"""Computes one link of the chains that time machine instructions: `issue.*` and `ceiling`.

The kernels are in issue_rates.hpp and ceiling.hpp. A `dependent` chain makes each instruction wait
for the one before it.
"""

from collections.abc import Callable
from functools import partial

from gapsbench.reference.sm9_curve import Q
from gapsbench.results.findings import ISSUED_IN_A_LINK

Words = list[int]  # Eight words of 32 bits, the least significant first.

_MASK = 2**32 - 1


def _double_precision(fused: bool, dependent: bool, x: Words, b: Words, count: int) -> Words:
    step = b[0] % 256 * (b[1] % 256 if fused else 1)
    return [x[0] + step * count, *x[1:]] if dependent else [w + step * count // 8 for w in x]


def _multiply_adds(dependent: bool, x: Words, b: Words, count: int) -> Words:
    """Wide multiply-adds, of which every four form one carry chain."""
    total = sum(word << 32 * i for i, word in enumerate(x))
    if dependent:
        pair = carry = total % 2**64
        for i in range(count):
            carry, pair = divmod(pair + b[0] * (pair >> 32) + (carry if i % 4 else 0), 2**64)
        return [pair, pair >> 32, *x[2:]]
    factors = sum(b[i] << 32 * i for i in range(0, 8, 2))
    for _ in range(count // 4):
        total += factors * (total >> 32 & _MASK)
    return [total >> 32 * i for i in range(8)]


def _additions(dependent: bool, x: Words, b: Words, count: int) -> Words:
    steps = [(i % 2, 1 - i % 2, b[i]) if dependent else (i, (i + 4) % 8, b[i]) for i in range(8)]
    for own, other, constant in steps * (count // 8):
        x[own] = x[own] + x[other] + constant & _MASK
    return x


_INSTRUCTIONS: dict[str, Callable[[bool, Words, Words, int], Words]] = {
    "dfma": partial(_double_precision, True),
    "dadd": partial(_double_precision, False),
    "imad": _multiply_adds,
    "iadd3": _additions,
}


def _words(number: bytes) -> Words:
    return [int.from_bytes(number) >> 32 * i & _MASK for i in range(8)]


def link(name: str, a: bytes, b: bytes) -> bytes:
    """`issue.X_Y` runs the instruction X on the first 32 bytes of `a`, and Y on the last 32."""
    instructions = name.removeprefix("issue.").removesuffix("_dependent").split("_")
    halves, count = [a[:32], a[32:]], ISSUED_IN_A_LINK // len(instructions)
    for i, instruction in enumerate(instructions):
        x, y = _words(halves[i]), _words(b[32 * i : 32 * i + 32])
        words = _INSTRUCTIONS[instruction](name.endswith("_dependent"), x, y, count)
        halves[i] = b"".join((word & _MASK).to_bytes(4) for word in reversed(words))
    return b"".join(halves)


def ceiling_link(a: bytes) -> bytes:
    """Sixteen times, adds the product of the even limbs of q and the second limb of the sum."""
    total, even_limbs = int.from_bytes(a), Q & sum(_MASK << 64 * i for i in range(4))
    for _ in range(16):
        total += even_limbs * (total >> 32 & _MASK)
    return (total % 2**256).to_bytes(32)
