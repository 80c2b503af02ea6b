"""Lists the operations that are served, and lays out their items (docs/reference/protocol.md)."""

import struct
from collections.abc import Mapping

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.common.errors import choose
from gapsbench.inputs import value_types
from gapsbench.inputs.record_layout import Column, Columns, column, kernel_layout
from gapsbench.inputs.value_types import ByteString, Choice, Numbers, Word, word

MAX_FRAME_ITEMS = 2**16
MAX_FRAME_BYTES = 2**24
HEADER = struct.Struct("<BBBBIII")
COUNTERS_CODE = 255

# An operation's code is its position here, from 1. Clients rely on the codes: only append.
SERVED = (
    *("sm9.sign_keygen", "sm9.sign", "sm9.verify"),
    *("sm9.enc_keygen", "sm9.encap", "sm9.decap", "sm9.encrypt", "sm9.decrypt"),
    *("sm9.exch_keygen", "sm9.exch_message", "sm9.exch_key"),
    *("sm2.sign", "sm2.verify", "ecdsa_sm2.sign", "ecdsa_sm2.verify"),
    *("ecdsa_p256.sign", "ecdsa_p256.verify"),
)


def served_operation(text: object) -> str:
    return choose("operation of the service", text, SERVED)


def code_of(name: str) -> int:
    return SERVED.index(name) + 1


class ItemFormat:
    """The fields of an item in a frame: numbers, words, the byte strings' lengths, the strings."""

    def __init__(self, declared: Mapping[str, str]) -> None:
        types = {field: value_types.VALUE_TYPES[name] for field, name in declared.items()}
        self.numbers = {field: t for field, t in types.items() if isinstance(t, Numbers)}
        self.words = {field: t for field, t in types.items() if isinstance(t, Word)}
        # A nonce has the limit 0, which leaves it out of the frame: a client must not choose it.
        self.limits = {
            field: 0 if declared[field] == "nonce" else t.limit
            for field, t in types.items()
            if isinstance(t, ByteString)
        }
        self.strings = [field for field, limit in self.limits.items() if limit]

    def pack(self, columns: Columns, status: bool = False) -> Column:
        """A row for each item. With `status`, each starts with the status of a successful reply."""
        parts = [column(word(0))] if status else []
        parts += [columns[field] for field in (*self.numbers, *self.words)]
        parts += [column(word(columns[field].shape[1])) for field in self.strings]
        parts += [columns[field] for field in self.strings]
        rows = max(map(len, parts))
        return np.hstack([np.broadcast_to(part, (rows, part.shape[1])) for part in parts])

    def unpack_replies(self, replies: Column, like: Columns) -> tuple[Columns, Column]:
        """The replies' fields, each as wide as in `like`, and their statuses and string lengths."""
        fixed = [*self.numbers, *self.words]
        widths = [4, *(like[field].shape[1] for field in fixed), 4 * len(self.strings)]
        widths += [like[field].shape[1] for field in self.strings]
        status, *parts = np.hsplit(replies, np.cumsum(widths)[:-1])
        lengths = parts.pop(len(fixed))
        return dict(zip(fixed + self.strings, parts, strict=True)), np.hstack([status, lengths])


def request_of(name: str) -> ItemFormat:
    return ItemFormat(catalog.operations()[name].input)


def reply_of(name: str) -> ItemFormat:
    return ItemFormat(catalog.operations()[name].output)


def request_settings(name: str) -> dict[str, object]:
    """The settings of a RequestFormat in harness/native/server/item_format.hpp."""
    request, size, numbers, words = request_of(name), value_types.NUMBER_BYTES, [], []
    for field in request.numbers.values():
        low, high = (1 if field.nonzero and field.count == 1 else 0), field.modulus - 1
        numbers += [{"low": low.to_bytes(size), "high": high.to_bytes(size)}] * field.count
    for word_type in request.words.values():
        if isinstance(word_type, Choice):
            words.append({"low": 0, "high": len(word_type.names) - 1})
        else:
            words.append({"low": 1, "high": value_types.MAX_MESSAGE_BYTES})
    strings = [{"limit": limit} for limit in request.limits.values()]
    return {"numbers": numbers, "words": words, "strings": strings}


def reply_settings(name: str) -> dict[str, object]:
    """The settings of a ReplyFormat in harness/native/server/item_format.hpp."""
    reply = reply_of(name)
    return {
        "number_bytes": sum(field.size for field in reply.numbers.values()),
        "words": len(reply.words),
        "strings": len(reply.strings),
        "has_status": int(kernel_layout(name).output.has_status),
    }
