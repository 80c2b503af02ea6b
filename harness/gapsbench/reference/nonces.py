"""The secret numbers that a scheme tries: an item's stream, or the one that a case gives."""

import itertools
import struct
from collections.abc import Iterable, Iterator

from gapsbench.reference.symmetric import chacha20_block

Nonces = Iterator[int]


class RefusedError(Exception):
    """The standard says to report an error. The argument is the name of a status."""


def _candidates(key: bytes, batch: int, items: Iterable[int], counter: int, order: int) -> Nonces:
    """Each item's ChaCha20 block gives the first of its two halves that is in range, or else 0."""
    positions = b"".join(struct.pack("<IQ", item, batch) for item in items)
    for halves in struct.iter_unpack("32s32s", chacha20_block(key, counter, positions)):
        numbers = (int.from_bytes(half, "little") for half in halves)
        yield next((k for k in numbers if 0 < k < order), 0)


def nonce_stream(key: bytes, batch: int, item: int, order: int) -> Nonces:
    for counter in itertools.count():
        yield from filter(None, _candidates(key, batch, [item], counter, order))


def first_nonces(key: bytes, items: range, order: int) -> list[int]:
    """The start of each item's stream in batch 0."""
    found, counter = dict.fromkeys(items, 0), 0
    while lacking := [item for item, nonce in found.items() if not nonce]:
        found.update(zip(lacking, _candidates(key, 0, lacking, counter, order), strict=True))
        counter += 1
    return list(found.values())


def given_nonce(nonce: bytes, order: int) -> Nonces:
    if not 0 < int.from_bytes(nonce) < order:
        raise RefusedError("bad_nonce")
    yield int.from_bytes(nonce)
