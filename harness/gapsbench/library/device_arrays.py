"""Reads and makes arrays in a GPU's memory, which pass between libraries through DLPack."""

import ctypes
import math
import weakref
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gapsbench.library.native import Library

CUDA = 2  # DLPack's numbers for the types of device whose memory is, or may be, on a card.
CUDA_MANAGED = 13
_UINT8 = (1, 8, 1)  # DLPack's code, bits and lanes.
_DEFAULT_STREAM = 1  # DLPack's number for the stream on which the library works.


class _Tensor(ctypes.Structure):
    """DLPack's DLTensor, with which a capsule's content begins."""

    _fields_ = (
        ("data", c_void_p),
        *((name, c_int32) for name in ("device_type", "device_id", "ndim")),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_content = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _tensor_in(capsule: object) -> _Tensor:
    return _Tensor.from_address(_content(capsule, b"dltensor"))


class DeviceView(NamedTuple):
    """Another library's array of bytes on a card. The `capsule` keeps its memory alive."""

    capsule: object
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    card: int


def view(array: Any) -> DeviceView | None:  # noqa: ANN401
    """Has the array's library finish its work on it before ours begins. None if it is not uint8."""
    capsule = array.__dlpack__(stream=_DEFAULT_STREAM)
    tensor = _tensor_in(capsule)
    if (tensor.code, tensor.bits, tensor.lanes) != _UINT8:
        return None
    shape = tuple(tensor.shape[i] for i in range(tensor.ndim))
    strides = tuple(
        tensor.strides[i] if tensor.strides else math.prod(shape[i + 1 :])
        for i in range(tensor.ndim)
    )
    address = (tensor.data or 0) + tensor.byte_offset
    return DeviceView(capsule, address, shape, strides, tensor.device_id)


class DeviceArray:
    """An array in a GPU's memory. `torch.from_dlpack` and its like use it without a copy."""

    def __init__(
        self, library: Library, shape: tuple[int, ...], dtype: DTypeLike, card: int
    ) -> None:
        self.shape, self.dtype, self.card, self._library = shape, np.dtype(dtype), card, library
        self.nbytes = math.prod(shape) * self.dtype.itemsize
        data = c_void_p()
        library.call("allocate", max(self.nbytes, 1), card, ctypes.byref(data))
        self.address = data.value or 0
        weakref.finalize(self, library.free, data).atexit = False

    @classmethod
    def from_host(cls, library: Library, array: NDArray[Any]) -> "DeviceArray":
        array = np.ascontiguousarray(array)
        made = cls(library, array.shape, array.dtype, library.current_card())
        library.call("copy", made.address, array.ctypes.data, made.nbytes)
        return made

    def to_host(self) -> NDArray[Any]:
        """A copy, as a NumPy array."""
        array = np.empty(self.shape, self.dtype)
        self._library.call("copy", array.ctypes.data, self.address, self.nbytes)
        return array

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, card={self.card})"

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, self.card

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """No `stream` has to wait, since every call that writes this array returns when it is done.

        NumPy makes the capsule, and never reads the memory. Only the device needs correcting.
        """
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a DeviceArray is shared only in place. Use its to_host().")
        described = {"shape": self.shape, "typestr": self.dtype.str, "data": (self.address, False)}
        holder = SimpleNamespace(__array_interface__=described | {"version": 3}, owner=self)
        capsule = np.asarray(holder).__dlpack__()
        tensor = _tensor_in(capsule)
        tensor.device_type, tensor.device_id = self.__dlpack_device__()
        return capsule
