"""Packs the fields of items into the records that kernels read and write, and unpacks them.

A record starts with its numbers and SM4 blocks, in the order of operations.yaml, and then has its
32-bit words. A scheme's record goes on with the lengths of its byte strings, zeros up to a multiple
of 16 bytes, the strings, and zeros again. The first word of a scheme's output is its status. If
the shared fields are one byte string, their record has room for the longest.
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
    FixedBytes,
    Numbers,
    OptionalNumber,
    Sm4Block,
    Sm4Blocks,
    Word,
    word,
)
from gapsbench.reference import sm9

RECORD_STEP = 16  # A scheme's record is padded to a multiple of this many bytes.

Column = NDArray[np.uint8]  # A row of bytes per item. A single row stands for every item.
Columns = dict[str, Column]
Values = dict[str, bytes]

# What each value of the kernels' enum Status means, in the order of status.hpp.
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
    "out_of_range": "a number is out of range",
    "zero": "a value is zero",
    "at_infinity": "a point is at infinity",
    "not_in_group": "a value is not in its group",
    "wrong_public_key": "the public key is not that of the private key",
    "partial_point": "a list of points ends within a point",
    "unequal_counts": "the points of G1 and G2 differ in number",
}
OK = word(list(STATUSES).index("ok"))


def is_refusal(status: bytes) -> bool:
    """Whether a status word refuses its item. Its second byte may blame one of the inputs."""
    return OK[0] < status[0] < len(STATUSES) and not any(status[2:])


def explain_status(status: bytes) -> str:
    return [*STATUSES.values()][status[0] if status == OK or is_refusal(status) else 0]


def column(value: bytes | memoryview, rows: int = 1) -> Column:
    return np.frombuffer(value, np.uint8).reshape(rows, len(value) // rows)


def row(columns: Columns, index: int) -> Values:
    return {name: rows[index % len(rows)].tobytes() for name, rows in columns.items()}


class RecordLayout:
    """The positions of these fields in a record. `fields` maps a name to that of its value type."""

    def __init__(self, fields: Mapping[str, str], padded: bool, status: bool = False) -> None:
        self.types = {name: VALUE_TYPES[type_name] for name, type_name in fields.items()}
        self.has_status = status
        self._step = RECORD_STEP if padded else 1
        types = self.types.items()
        self._strings = [name for name, t in types if isinstance(t, ByteString)]
        self._widths = {
            name: t.size for name, t in types if isinstance(t, Numbers | Sm4Block | FixedBytes)
        }
        if status:
            self._widths["status"] = 4
        self._widths |= {name: 4 for name, t in types if isinstance(t, Word)}
        self._lengths_at = sum(self._widths.values())
        self.head_bytes = self._rounded(self._lengths_at + 4 * len(self._strings))

    def parts(self) -> tuple[dict[str, int], list[str]]:
        """The bytes of each field of fixed size, in their order, and the names of the strings."""
        return self._widths, self._strings

    def pack_columns(self, columns: Columns) -> Column:
        """Packs items whose strings agree in length. A column that is no field here is ignored."""
        strings = [columns[name] for name in self._strings]
        head = [columns[name] for name in self._widths]
        head += [column(word(string.shape[1])) for string in strings]
        size = self._rounded(self.head_bytes + sum(string.shape[1] for string in strings))
        records = np.zeros((max(map(len, head + strings), default=1), size), np.uint8)
        for start, parts in ((0, head), (self.head_bytes, strings)):
            for part in parts:
                records[:, start : start + part.shape[1]] = part
                start += part.shape[1]
        return records

    def unpack_columns(self, records: Column) -> Columns:
        """Unpacks records, whose strings must all have the lengths of the first record's."""
        lengths = np.frombuffer(records[0].tobytes(), "<u4", len(self._strings), self._lengths_at)
        strings = dict(zip(self._strings, map(int, lengths), strict=True))
        columns = {}
        for start, widths in ((0, self._widths), (self.head_bytes, strings)):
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
    """The name of one of an operation's kernels, and the layouts of its records."""

    kernel: str
    base: RecordLayout  # The record that all items share: the `table` of operations.yaml.
    input: RecordLayout
    output: RecordLayout

    @property
    def has_blocks(self) -> bool:
        """Whether the items are the SM4 blocks of one field `data`."""
        return isinstance(self.input.types.get("data"), Sm4Blocks)

    @property
    def base_bytes(self) -> int:
        strings = (t for t in self.base.types.values() if isinstance(t, ByteString))
        return self.base.head_bytes + sum(string.limit for string in strings)

    def pack_base(self, values: Values) -> bytes:
        derived = {"g": sm9.g_of(values["master_public"])} if "g" in self.base.types else {}
        return self.base.pack(values | derived).ljust(self.base_bytes, b"\0")


def fields_of(
    name: str, fixed_key: bool = False, key_per_block: bool = False
) -> tuple[dict[str, str], dict[str, str]]:
    """The shared fields and each item's own, with their types. A workload may move the key."""
    operation = catalog.operations()[name]
    shared, own = operation.table, dict(operation.input)
    if fixed_key and "fixed_key" in operation.workloads:
        return {"key": own.pop("key")} | shared, own
    return ({}, shared | own) if key_per_block else (shared, own)


@cache
def kernel_layout(
    name: str, fixed_key: bool = False, prepared_nonces: bool = False, key_per_block: bool = False
) -> KernelLayout:
    """The operation's kernel for a workload. `fixed_key` moves the key from items to the base."""
    operation = catalog.operations()[name]
    shared, own = fields_of(name, fixed_key, key_per_block)
    if fixed_key and "fixed_key" in operation.workloads:
        name += "/fixed_key"
    if key_per_block:
        name += "/key_per_block"
    if prepared_nonces:
        name += "/prepared_nonces"
    is_scheme = any(isinstance(VALUE_TYPES[type_name], ByteString) for type_name in own.values())
    output = RecordLayout(operation.output, is_scheme, status=is_scheme)
    return KernelLayout(name, RecordLayout(shared, is_scheme), RecordLayout(own, is_scheme), output)


def has_generator_as_default(operation: catalog.Operation, field: str) -> bool:
    """Whether the field is the base of a table, as opposed to a master public key."""
    is_element = field in operation.table and VALUE_TYPES[operation.table[field]].group is not None
    return is_element and field != "master_public"


def defaults_of(name: str) -> Values:
    """The values of the fields that a case or a request may leave out."""
    operation = catalog.operations()[name]
    types = {field: VALUE_TYPES[t] for field, t in (operation.table | operation.input).items()}
    values = {field: types[field].parse(text) for field, text in operation.defaults.items()}
    for field, value_type in types.items():
        if isinstance(value_type, OptionalNumber):
            values[field] = b""
        elif value_type.group and has_generator_as_default(operation, field):
            values[field] = value_type.group.generator()
    return values
