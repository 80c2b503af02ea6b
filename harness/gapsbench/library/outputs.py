"""Holds a batch's outputs: first as memory for the native library to fill, then for the caller."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gapsbench.library.columns import Offsets
from gapsbench.library.device_arrays import DeviceArray
from gapsbench.library.native import Library, NativeOutput


class Outputs(dict[str, Any]):
    """Each output field by its name, and under "status" each item's status, which may be "ok"."""

    def __init__(
        self, fields: dict[str, Any], statuses: NDArray[Any], kernel: str, library: Library
    ) -> None:
        super().__init__(fields, status=library.status_names[statuses["code"]])
        self._statuses, self._kernel, self._library = statuses, kernel, library

    @property
    def lengths(self) -> NDArray[np.uint32]:
        """The bytes of each item's output string. On the device, its row may be longer."""
        return self._statuses["length"]

    def explain(self, item: int) -> str:
        """A sentence that says which field of an item is bad, and why."""
        self._library.call("explain", self._kernel.encode(), self._statuses[[item]].tobytes())
        return self._library.message()

    def reordered(self, order: Sequence[int]) -> "Outputs":
        fields = {
            name: [values[i] for i in order] if isinstance(values, list) else values[order]
            for name, values in self.items()
        }
        return Outputs(fields, self._statuses[order], self._kernel, self._library)


class OutputMemory:
    """Zeroed memory for one output field, on the host or on a card."""

    def __init__(
        self,
        shape: tuple[int, ...],
        dtype: DTypeLike,
        card: int | None,
        library: Library,
        offsets: Offsets | None = None,
    ) -> None:
        """An item has a row of the array, or else the bytes between its `offsets`."""
        self.array: NDArray[Any] | DeviceArray
        if card is None:
            self.array = np.zeros(shape, dtype)
            self.address = self.array.ctypes.data
        else:
            self.array = DeviceArray(library, shape, dtype, card)
            self.address = self.array.address
        self._offsets = offsets

    def native(self, items: range) -> NativeOutput:
        if self._offsets is not None:
            offsets = self._offsets[items.start :].ctypes.data
            return NativeOutput(self.address, self.array.nbytes, offsets)
        width = self.array.nbytes // max(len(self.array), 1)
        return NativeOutput(self.address + items.start * width, len(items) * width)

    def value(self, lengths: NDArray[Any]) -> Any:  # noqa: ANN401
        """The array, or the list of the byte strings between the offsets."""
        if self._offsets is None or isinstance(self.array, DeviceArray):
            return self.array
        data, starts = self.array.tobytes(), self._offsets[:-1]
        self.array.fill(0)  # The strings may be secret.
        ends = starts + lengths
        return [data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
