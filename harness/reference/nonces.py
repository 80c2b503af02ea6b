"""The secret numbers that a scheme tries: an item's stream, or the one that a case gives."""

import itertools
from collections.abc import Iterator

from gapsbench.harness.reference.symmetric import chacha20_block

Nonces = Iterator[int]


class RefusedError(Exception):
    """The standard says to report an error. The argument is the name of a status."""


def nonce_stream(key: bytes, batch: int, item: int, order: int) -> Nonces:
    """Each ChaCha20 block gives the first of its two halves that is in range, if any."""
    position = item.to_bytes(4, "little") + batch.to_bytes(8, "little")
    for counter in itertools.count():
        block = chacha20_block(key, counter, position)
        halves = (int.from_bytes(half, "little") for half in (block[:32], block[32:]))
        yield from [k for k in halves if 0 < k < order][:1]


def given_nonce(nonce: bytes, order: int) -> Nonces:
    if not 0 < int.from_bytes(nonce) < order:
        raise RefusedError("bad_nonce")
    yield int.from_bytes(nonce)
