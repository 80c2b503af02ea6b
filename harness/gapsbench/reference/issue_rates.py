"""What a link of harness/native/units/operations/issue_rates.hpp computes."""

from collections.abc import Callable
from functools import partial

from gapsbench.results.findings import ISSUED_IN_A_LINK

Words = list[int]  # Eight, least significant first.

_MASK = 2**32 - 1


def _doubles(fused: bool, dependent: bool, x: Words, b: Words, count: int) -> Words:
    step = b[0] % 256 * (b[1] % 256 if fused else 1)
    return [x[0] + step * count, *x[1:]] if dependent else [w + step * count // 8 for w in x]


def _multiplies(dependent: bool, x: Words, b: Words, count: int) -> Words:
    """A carry chain has four links."""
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


_STREAMS: dict[str, Callable[[bool, Words, Words, int], Words]] = {
    "dfma": partial(_doubles, True),
    "dadd": partial(_doubles, False),
    "imad": _multiplies,
    "iadd3": _additions,
}


def _words(number: bytes) -> Words:
    return [int.from_bytes(number) >> 32 * i & _MASK for i in range(8)]


def link(name: str, a: bytes, b: bytes) -> bytes:
    """The name's first instruction changes the first 32 bytes, and a second one the others."""
    streams = name.removeprefix("issue.").removesuffix("_dependent").split("_")
    halves, count = [a[:32], a[32:]], ISSUED_IN_A_LINK // len(streams)
    for i, stream in enumerate(streams):
        x, y = _words(halves[i]), _words(b[32 * i : 32 * i + 32])
        words = _STREAMS[stream](name.endswith("_dependent"), x, y, count)
        halves[i] = b"".join((word & _MASK).to_bytes(4) for word in reversed(words))
    return b"".join(halves)
