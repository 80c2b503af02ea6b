"""Builds and loads the shared library of harness/native/library, and declares its C interface."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint, c_void_p, py_object
from functools import cache
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.build.operation_headers import library_source
from gapsbench.catalog import catalog
from gapsbench.common.errors import InputError, JobError
from gapsbench.host.toolchain import Target

# ItemStatus of kernels/gapsbench/batch/item_status.hpp.
ITEM_STATUS = np.dtype([("code", np.uint32), ("field", np.int32), ("length", np.uint32)])

_FAILURES = {1: InputError, 2: MemoryError, 3: JobError}

# The arguments of the functions that return a failure's number, or zero.
_FUNCTIONS: dict[str, list[Any]] = {
    "open": [c_char_p, c_char_p, c_uint, POINTER(c_void_p)],
    "current_card": [POINTER(c_int)],
    "set_shared": [c_void_p, c_void_p, c_size_t, c_void_p],
    "output_offsets": [c_void_p, c_void_p, c_void_p],
    "run": [c_void_p, c_void_p, c_void_p, c_void_p, c_size_t],
    "explain": [c_char_p, c_void_p],
    "allocate": [c_size_t, c_int, POINTER(c_void_p)],
    "copy": [c_void_p, c_void_p, c_size_t],
}


class NativeColumn(ctypes.Structure):
    """Column of kernels/gapsbench/batch/column.hpp. With all members zero, it is left out."""

    ONE_FOR_ALL, PER_ITEM = 1, 2
    _fields_ = (
        ("form", ctypes.c_uint8),
        ("data", c_void_p),
        *((name, c_size_t) for name in ("bytes", "count", "width", "stride")),
        ("offsets", c_void_p),
        ("word", ctypes.c_uint32),
        ("is_word", c_bool),
    )


class NativeOutput(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("bytes", c_size_t), ("offsets", c_void_p))


class Library:
    """The loaded library of one back end. Python's lock is released during every long call."""

    def __init__(self, path: Path) -> None:
        self._dll = ctypes.CDLL(str(path))
        self._dll.gapsbench_message.restype = self._dll.gapsbench_status_name.restype = c_char_p
        names = (self._dll.gapsbench_status_name(c_size_t(code)) for code in count())
        self.status_names = np.array([name.decode() for name in takewhile(bool, names)], object)
        # Unlike the others, this function is called with Python's lock held.
        joining = ctypes.PYFUNCTYPE(c_int, py_object, c_size_t, py_object, c_void_p, c_void_p)
        self._join = joining(("gapsbench_join", self._dll))

    def call(self, name: str, *arguments: object) -> None:
        function = getattr(self._dll, f"gapsbench_{name}")
        if function.argtypes is None:
            function.argtypes = _FUNCTIONS[name]
        self._check(function(*arguments))

    def join(self, values: list[Any], offsets: NDArray[np.uintp], joined: int | None) -> None:
        """Writes the offsets of a list's items, or with an address for `joined`, their bytes."""
        self._check(self._join(values, len(offsets) - 1, bytes, offsets.ctypes.data, joined))

    def _check(self, failure: int) -> None:
        if failure:
            raise _FAILURES[failure](f"{self.message()}.")

    def message(self) -> str:
        return str(self._dll.gapsbench_message().decode(errors="replace"))

    def current_card(self) -> int:
        card = c_int()
        self.call("current_card", ctypes.byref(card))
        return card.value

    def close(self, kernel: c_void_p) -> None:
        self._dll.gapsbench_close(kernel)

    def free(self, data: c_void_p) -> None:
        self._dll.gapsbench_free(data)


def library_build(target: Target, curve: str | None = None) -> Build:
    """The library for the operations on a curve. That of SM9's curve also has all others."""
    return Build(
        label=f"the library ({catalog.on_curve(curve, target.backend, ', ')})",
        stem=f"library-{target.backend}",
        product="unit.so",
        target=target,
        unit_source=library_source(curve or catalog.DEFAULT_CURVE),
    )


@cache
def _loaded(path: Path) -> Library:
    return Library(path)


def load(target: Target, *units: Build, curve: str | None = None) -> Library:
    """Loads a back end's library. If it or one of these units is missing, that is built first."""
    own = library_build(target, curve)
    build.run_shown([own, *units])
    return _loaded(own.path)
