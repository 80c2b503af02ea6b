"""The operations that are served, and how their items travel (docs/service.md)."""

import struct
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.common.errors import choose
from gapsbench.inputs.record_layout import Column, Columns, column, kernel_layout
from gapsbench.inputs.value_types import (
    MAX_MESSAGE_BYTES,
    NUMBER_BYTES,
    VALUE_TYPES,
    ByteString,
    Choice,
    Numbers,
    Word,
    word,
)

MAX_FRAME_ITEMS = 2**16
MAX_FRAME_BYTES = 2**24
HEADER = struct.Struct("<BBBBIII")
COUNTERS_CODE = 255

# An operation's code is its place here, from 1. Clients rely on it: only append.
SERVED = (
    *("sm9.sign_keygen", "sm9.sign", "sm9.verify"),
    *("sm9.enc_keygen", "sm9.encap", "sm9.decap", "sm9.encrypt", "sm9.decrypt"),
    *("sm9.exch_keygen", "sm9.exch_message", "sm9.exch_key"),
    *("sm2.sign", "sm2.verify", "ecdsa_sm2.sign", "ecdsa_sm2.verify"),
    *("ecdsa_p256.sign", "ecdsa_p256.verify"),
)

Order = int | float | str | bytes


def served_operation(text: object) -> str:
    return choose("operation of the service", text, SERVED)


def code_of(name: str) -> int:
    return SERVED.index(name) + 1


def orders(*parts: Order) -> bytes:
    """As harness/native/server/config.hpp reads them."""
    encoded = (
        part.encode(errors="surrogateescape") if isinstance(part, str) else part for part in parts
    )
    return b" ".join(b"%d %b" % (len(p), p) if isinstance(p, bytes) else b"%r" % p for p in encoded)


class Fields:
    """Numbers, words, the texts' lengths and the texts. A reply's status goes before them."""

    def __init__(self, declared: Mapping[str, str]) -> None:
        kinds = {field: VALUE_TYPES[kind] for field, kind in declared.items()}
        self.numbers = {field: k for field, k in kinds.items() if isinstance(k, Numbers)}
        self.words = {field: k for field, k in kinds.items() if isinstance(k, Word)}
        self.limits = {
            field: k.limit * (declared[field] != "nonce")
            for field, k in kinds.items()
            if isinstance(k, ByteString)
        }
        self.texts = [field for field, limit in self.limits.items() if limit]

    def pack(self, columns: Columns, status: bool = False) -> Column:
        parts = [column(word(0))] * status + [columns[f] for f in (*self.numbers, *self.words)]
        parts += [column(word(columns[field].shape[1])) for field in self.texts]
        parts += [columns[field] for field in self.texts]
        rows = max(map(len, parts))
        return np.hstack([np.broadcast_to(part, (rows, part.shape[1])) for part in parts])

    def unpack_replies(self, replies: Column, like: Columns) -> tuple[Columns, Column]:
        """The replies' fields, each as wide as in `like`, and their statuses and text lengths."""
        fixed = [*self.numbers, *self.words]
        widths = [4, *(like[field].shape[1] for field in fixed), 4 * len(self.texts)]
        widths += [like[field].shape[1] for field in self.texts]
        status, *parts = np.hsplit(replies, np.cumsum(widths)[:-1])
        lengths = parts.pop(len(fixed))
        return dict(zip(fixed + self.texts, parts, strict=True)), np.hstack([status, lengths])


@cache
def request_of(name: str) -> Fields:
    return Fields(catalog.operations()[name].input)


@cache
def reply_of(name: str) -> Fields:
    return Fields(catalog.operations()[name].output)


def shapes(name: str) -> Iterator[Order]:
    """The RequestShape and ReplyShape of harness/native/server/items.hpp."""
    request, reply = request_of(name), reply_of(name)
    yield sum(kind.count for kind in request.numbers.values())
    for kind in request.numbers.values():
        low = int(kind.nonzero and kind.count == 1)
        yield from [
            low.to_bytes(NUMBER_BYTES),
            (kind.modulus - 1).to_bytes(NUMBER_BYTES),
        ] * kind.count
    yield len(request.words)
    for own in request.words.values():
        yield from (0, len(own.names) - 1) if isinstance(own, Choice) else (1, MAX_MESSAGE_BYTES)
    yield from (len(request.limits), *request.limits.values())
    yield from (sum(kind.size for kind in reply.numbers.values()), len(reply.words))
    yield from (len(reply.texts), int(kernel_layout(name).output.has_status))
