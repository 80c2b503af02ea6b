"""Turns the value that a caller gives for a field into a Column, which describes its memory.

The native library checks the sizes. An error here is about a value's type, name or dimensions.
"""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gapsbench.common.errors import InputError, choose
from gapsbench.inputs.value_types import Byte, Choice, ValueType, Word
from gapsbench.library import device_arrays
from gapsbench.library.native import Library, NativeColumn

Offsets = NDArray[np.uintp]

_FORMS = "bytes, a list of bytes, or a uint8 array with a row per item"
_NO_WORD = 2**32 - 1  # Stands for a number that no word can hold. It is out of every range.


@dataclass(frozen=True)
class Column:
    """`count` rows, which lie `stride` bytes apart, or else between their `offsets`."""

    owner: object  # What keeps the memory alive.
    address: int
    count: int
    width: int = 0
    stride: int = 0
    offsets: Offsets | None = None
    for_all: bool = False  # Whether its one row serves every item.
    card: int | None = None  # None for host memory.
    shape: tuple[int, ...] | None = None  # That of the caller's array, if it gave one.

    @property
    def size(self) -> int:
        """The bytes from `address` to the end of the last row."""
        if self.offsets is not None:
            return int(self.offsets[-1])
        return (self.count - 1) * self.stride + self.width if self.count else 0

    def native(self) -> NativeColumn:
        form = NativeColumn.ONE_FOR_ALL if self.for_all else NativeColumn.PER_ITEM
        offsets = None if self.offsets is None else self.offsets.ctypes.data
        return NativeColumn(
            form, self.address, self.size, self.count, self.width, self.stride, offsets
        )

    def lengths(self) -> Offsets:
        if self.offsets is not None:
            return np.diff(self.offsets)
        return np.full(self.count, self.width, np.uintp)

    def part(self, items: range) -> "Column":
        if self.for_all:
            return self
        if self.offsets is not None:
            offsets = self.offsets[items.start : items.stop + 1]
            return replace(self, count=len(items), offsets=offsets)
        return replace(self, count=len(items), address=self.address + items.start * self.stride)

    def spread(self, count: int) -> "Column":
        """A column with a row for each item, also if one row has served them all."""
        return replace(self, count=count, stride=0, for_all=False) if self.for_all else self

    def joined(self) -> "Column":
        """All rows as one value. They must follow each other without gaps."""
        start = 0 if self.offsets is None else int(self.offsets[0])
        return Column(self.owner, self.address + start, 1, self.size - start, for_all=True)

    def rows(self, library: Library) -> list[bytes]:
        """A copy of each row, on the host."""
        if self.card is None:
            data = bytes((ctypes.c_char * self.size).from_address(self.address))
        else:
            copy = np.empty(self.size, np.uint8)
            library.call("copy", copy.ctypes.data, self.address, self.size)
            data = copy.tobytes()
        if self.offsets is not None:
            return [data[start:end] for start, end in pairwise(self.offsets.tolist())]
        return [data[i * self.stride : i * self.stride + self.width] for i in range(self.count)]

    def reordered(self, order: Sequence[int], library: Library) -> "Column":
        if self.for_all:
            return self
        rows = self.rows(library)
        return _from_list("", [rows[i] for i in order], library)


class _Joined:
    """The bytes of a caller's list in one piece. They may be secret, and are zeroed at the end."""

    def __init__(self, size: int) -> None:
        self.array = np.empty(size + 1, np.uint8)

    def __del__(self) -> None:
        self.array.fill(0)


def _from_list(name: str, values: list[Any], library: Library) -> Column:
    count, offsets = len(values), np.zeros(len(values) + 1, np.uintp)
    try:
        library.join(values, offsets, None)
    except InputError:  # Some item is not exactly of the type bytes.
        values = [_item_as_bytes(name, value) for value in values]
        library.join(values, offsets, None)
    joined = _Joined(int(offsets[-1]))
    address = joined.array.ctypes.data
    library.join(values, offsets, address)
    if count and (np.diff(offsets) == offsets[1]).all():
        return Column(joined, address, count, int(offsets[1]), int(offsets[1]))
    return Column(joined, address, count, offsets=offsets)


def _item_as_bytes(name: str, value: object) -> bytes:
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if isinstance(value, np.ndarray) and value.dtype == np.uint8 and value.ndim == 1:
        return value.tobytes()
    raise TypeError(f"'{name}' must be {_FORMS}, and its list holds {_kind_of(value)}.")


def _kind_of(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype}"
    hint = " (use .encode() or bytes.fromhex)" if isinstance(value, str) else ""
    return f"a value of type {type(value).__name__}{hint}"


def _from_rows(
    name: str, owner: object, address: int, shape: tuple[int, ...], stride: int
) -> Column:
    """An array of one dimension, or of one row, is one value for the whole batch."""
    if len(shape) not in (1, 2):
        raise InputError(f"'{name}' has {len(shape)} dimensions. It must be {_FORMS}.")
    if len(shape) == 1 or shape[0] == 1:
        return Column(owner, address, 1, shape[-1], for_all=True, shape=shape)
    return Column(owner, address, shape[0], shape[1], stride, shape=shape)


def _from_host_array(name: str, array: NDArray[Any]) -> Column:
    if array.dtype != np.uint8:
        raise TypeError(f"'{name}' must be {_FORMS}, and not {_kind_of(array)}.")
    if array.ndim and (array.strides[-1] != 1 or array.strides[0] < 0):
        array = np.ascontiguousarray(array)
    stride = array.strides[0] if array.ndim and array.size else 0
    return _from_rows(name, array, array.ctypes.data, array.shape, stride)


def _from_dlpack(name: str, array: Any) -> Column:  # noqa: ANN401
    if array.__dlpack_device__()[0] not in (device_arrays.CUDA, device_arrays.CUDA_MANAGED):
        try:
            return _from_host_array(name, np.from_dlpack(array))
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"'{name}' cannot be read on the host: {error}") from error
    if (found := device_arrays.view(array)) is None:
        raise TypeError(f"'{name}' must be {_FORMS}, and its device array has another type.")
    stride = found.strides[0] if found.shape and all(found.shape) else 0
    column = _from_rows(name, found.capsule, found.address, found.shape, stride)
    if column.size and (column.stride < 0 or (column.width > 1 and found.strides[-1] != 1)):
        raise InputError(f"'{name}' is on the device, where each row's bytes must be consecutive.")
    return replace(column, card=found.card)


def _word(name: str, value: object, value_type: Word) -> int:
    if isinstance(value_type, Choice):
        if not isinstance(value, str):
            names = " or ".join(map(repr, value_type.names))
            raise TypeError(f"'{name}' must be {names}, and not {_kind_of(value)}.")
        return value_type.names.index(choose(f"value of '{name}'", value, value_type.names))
    if isinstance(value_type, Byte) and isinstance(value, bytes | bytearray):
        if len(value) != 1:
            raise InputError(f"'{name}' has {len(value)} bytes, not 1.")
        return value[0]
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"'{name}' must be an int, or a list or NumPy array of ints.")
    return int(value) if 0 <= value < _NO_WORD else _NO_WORD


def _from_words(name: str, value: object, value_type: Word) -> Column:
    if isinstance(value, np.ndarray):
        value = (value[:, 0] if value.shape[1:] == (1,) else value).tolist()
    values = value if isinstance(value, list | tuple) else [value]
    words = np.array([_word(name, one, value_type) for one in values], "<u4")
    if values is value:
        return Column(words, words.ctypes.data, len(words), 4, 4)
    return Column(words, words.ctypes.data, 1, 4, for_all=True)


def column_of(name: str, value: object, value_type: ValueType, library: Library) -> Column:
    if isinstance(value_type, Word):
        return _from_words(name, value, value_type)
    if isinstance(value, memoryview):
        return _from_host_array(name, np.asarray(value))
    if isinstance(value, bytes | bytearray):
        return replace(_from_host_array(name, np.frombuffer(value, np.uint8)), shape=None)
    if isinstance(value, list | tuple):
        return _from_list(name, value if isinstance(value, list) else list(value), library)
    if isinstance(value, np.ndarray):
        return _from_host_array(name, value)
    if hasattr(value, "__dlpack__"):
        return _from_dlpack(name, value)
    raise TypeError(f"'{name}' must be {_FORMS}, and not {_kind_of(value)}.")


def count_items(columns: dict[str, Column]) -> int:
    """The number of items, which is 1 if every column serves them all."""
    counts = [(name, column.count) for name, column in columns.items() if not column.for_all]
    for (first, expected), (name, count) in pairwise(counts):
        if count != expected:
            raise InputError(f"'{name}' has {count:,} items, and '{first}' has {expected:,}.")
    return counts[0][1] if counts else 1
