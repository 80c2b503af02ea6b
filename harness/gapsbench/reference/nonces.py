"""Yields the nonces that a scheme tries: an item's ChaCha20 stream, or the one of a case file."""

import itertools
import struct
from collections.abc import Iterable, Iterator

from gapsbench.reference.symmetric import chacha20_block

Nonces = Iterator[int]
Values = dict[str, bytes]  # The fields of one item, by their names in operations.yaml.


class RefusedError(Exception):
    """A scheme's standard says to report an error. The argument is the name of the status."""


def _candidates(key: bytes, batch: int, items: Iterable[int], counter: int, order: int) -> Nonces:
    """For each item, the first half of its ChaCha20 block that is in range, or 0 if neither is."""
    positions = b"".join(struct.pack("<IQ", item, batch) for item in items)
    for halves in struct.iter_unpack("32s32s", chacha20_block(key, counter, positions)):
        numbers = (int.from_bytes(half, "little") for half in halves)
        yield next((k for k in numbers if 0 < k < order), 0)


def nonce_stream(key: bytes, batch: int, item: int, order: int) -> Nonces:
    for counter in itertools.count():
        yield from filter(None, _candidates(key, batch, [item], counter, order))


def first_nonces(key: bytes, items: range, order: int) -> list[int]:
    """The first nonce of each item's stream in batch 0, computed for all items at once."""
    found, counter = dict.fromkeys(items, 0), 0
    while lacking := [item for item, nonce in found.items() if not nonce]:
        found.update(zip(lacking, _candidates(key, 0, lacking, counter, order), strict=True))
        counter += 1
    return list(found.values())


def given_nonce(nonce: bytes, order: int) -> Nonces:
    if not 0 < int.from_bytes(nonce) < order:
        raise RefusedError("bad_nonce")
    yield int.from_bytes(nonce)
