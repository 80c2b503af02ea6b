"""How fields lie in the records that kernels read and write.

Numbers and blocks come first, in the order of operations.yaml, and then the words. A scheme's
record goes on with the lengths of its texts, zeros up to a multiple of 16 bytes, the texts, and
zeros again. The first word of a scheme's output is its status.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gapsbench.catalog import catalog
from gapsbench.inputs.value_types import (
    VALUE_TYPES,
    ByteString,
    Numbers,
    OptionalNumber,
    Sm4Block,
    Sm4Blocks,
    ValueType,
    Word,
    word,
)
from gapsbench.reference import sm9

RECORD_STEP = 16

Column = NDArray[np.uint8]  # A row of bytes per item. A single row stands for every item.
Columns = dict[str, Column]
Values = dict[str, bytes]

# The enum of kernels/schemes/status.hpp.
STATUSES = {
    "unwritten": "the kernel gave no answer",
    "ok": "all is well",
    "bad_nonce": "the given secret is not in [1, N - 1], or is one that the standard replaces",
    "no_user_key": "H1(id || hid) + master_key is 0 mod N, so this identity can have no key",
    "bad_point": "the received point is not a finite point of G1",
    "zero_key": "the derived key is all zero",
    "bad_length": "no ciphertext of this cipher has this length",
    "bad_tag": "the ciphertext's tag does not match",
    "bad_padding": "the decrypted message is not padded as PKCS#7 requires",
    "bad_confirmation": "the peer's confirmation does not match",
}
OK = word(list(STATUSES).index("ok"))


def is_refusal(status: bytes) -> bool:
    return int.from_bytes(OK, "little") < int.from_bytes(status, "little") < len(STATUSES)


def explain_status(status: bytes) -> str:
    sentences = dict(enumerate(STATUSES.values()))
    return sentences.get(int.from_bytes(status, "little"), STATUSES["unwritten"])


def column(value: bytes | memoryview, rows: int = 1) -> Column:
    return np.frombuffer(value, np.uint8).reshape(rows, len(value) // rows)


def row(columns: Columns, index: int) -> Values:
    return {name: rows[index % len(rows)].tobytes() for name, rows in columns.items()}


class RecordLayout:
    def __init__(self, fields: Mapping[str, str], padded: bool, status: bool = False) -> None:
        self.types: dict[str, ValueType] = {
            name: VALUE_TYPES[kind] for name, kind in fields.items()
        }
        self.has_status = status
        self._step = RECORD_STEP if padded else 1
        self._texts = [name for name, kind in self.types.items() if isinstance(kind, ByteString)]
        self._widths = {
            n: k.size for n, k in self.types.items() if isinstance(k, Numbers | Sm4Block)
        }
        self._widths |= {"status": 4} if status else {}
        self._widths |= {name: 4 for name, kind in self.types.items() if isinstance(kind, Word)}
        self._lengths_at = sum(self._widths.values())
        self.head_bytes = self._rounded(self._lengths_at + 4 * len(self._texts))

    def pack_columns(self, columns: Columns) -> Column:
        """Items whose texts agree in length. Columns that the layout lacks are ignored."""
        texts = [columns[name] for name in self._texts]
        head = [columns[name] for name in self._widths] + [column(word(t.shape[1])) for t in texts]
        size = self._rounded(self.head_bytes + sum(text.shape[1] for text in texts))
        records = np.zeros((max(map(len, head + texts), default=1), size), np.uint8)
        for start, parts in ((0, head), (self.head_bytes, texts)):
            for part in parts:
                records[:, start : start + part.shape[1]] = part
                start += part.shape[1]
        return records

    def unpack_columns(self, records: Column) -> Columns:
        """Every text is taken to be as long as the first record's."""
        lengths = np.frombuffer(records[0].tobytes(), "<u4", len(self._texts), self._lengths_at)
        texts = dict(zip(self._texts, map(int, lengths), strict=True))
        columns = {}
        for start, widths in ((0, self._widths), (self.head_bytes, texts)):
            for name, width in widths.items():
                columns[name] = records[:, start : start + width]
                start += width
        return columns

    def pack(self, values: Values) -> bytes:
        return self.pack_columns({name: column(value) for name, value in values.items()}).tobytes()

    def unpack(self, record: bytes) -> Values:
        return row(self.unpack_columns(column(record)), 0)

    def _rounded(self, size: int) -> int:
        return size + -size % self._step


@dataclass(frozen=True)
class KernelLayout:
    """One of an operation's kernels, and its records."""

    kernel: str
    base: RecordLayout
    input: RecordLayout
    output: RecordLayout

    @property
    def has_blocks(self) -> bool:
        """Whether the items are the blocks of one `data`."""
        return isinstance(self.input.types.get("data"), Sm4Blocks)

    def pack_base(self, values: Values) -> bytes:
        derived = {"g": sm9.g_of(values["master_public"])} if "g" in self.base.types else {}
        return self.base.pack(values | derived)


@cache
def kernel_layout(
    name: str, fixed_key: bool = False, prepared_nonces: bool = False, key_per_block: bool = False
) -> KernelLayout:
    """With `fixed_key`, an operation that can takes the user's key once, not in every item."""
    operation = catalog.operations()[name]
    shared, own = operation.table, dict(operation.input)
    if fixed_key and "fixed_key" in operation.workloads:
        name, shared = f"{name}/fixed_key", {"key": own.pop("key")} | shared
    if key_per_block:
        name, shared, own = f"{name}/key_per_block", {}, shared | own
    if prepared_nonces:
        name += "/prepared_nonces"
    scheme = any(isinstance(VALUE_TYPES[kind], ByteString) for kind in own.values())
    output = RecordLayout(operation.output, scheme, status=scheme)
    return KernelLayout(name, RecordLayout(shared, scheme), RecordLayout(own, scheme), output)


def defaults_of(name: str) -> Values:
    """The fields that a request may leave out."""
    operation = catalog.operations()[name]
    kinds = {
        field: VALUE_TYPES[kind] for field, kind in (operation.table | operation.input).items()
    }
    values = {field: kinds[field].parse(text) for field, text in operation.defaults.items()}
    for field, kind in kinds.items():
        if isinstance(kind, OptionalNumber):
            values[field] = b""
        elif field in operation.table and field != "master_public" and kind.group:
            values[field] = kind.group.generator()
    return values
