"""The file in memory where the load generator keeps replies, to be checked after the load."""

import mmap
import os
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gapsbench.inputs.record_layout import Column

_FIRST_BYTES = 2**24
_ITEM_NUMBER = np.dtype("<u4")


def most_bytes(quota_file: Path = Path("/sys/fs/cgroup/memory.max")) -> int:
    """A quarter of the host's memory, or of a container's quota."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # Without a quota, the file says "max".
        memory = min(memory, int(quota_file.read_text()))
    return memory // 4


class KeptReplies:
    """Laid out as native/server/kept_replies.hpp says. Each load overwrites the one before."""

    def __init__(self, reply_bytes: int) -> None:
        self._reply_bytes, self.size = reply_bytes, 0
        self.descriptor = os.memfd_create("replies")
        weakref.finalize(self, os.close, self.descriptor)
        self.grow()

    @property
    def capacity(self) -> int:
        return self.size // (_ITEM_NUMBER.itemsize + self._reply_bytes)

    def grow(self) -> bool:
        """Doubles the file. Returns False if it is as large as it may be already."""
        size = min(max(2 * self.size, _FIRST_BYTES + self._reply_bytes), most_bytes())
        if size <= self.size:
            return False
        os.ftruncate(self.descriptor, size)
        self.size = size
        return True

    def read(self, count: int) -> tuple[NDArray[np.uint32], Column]:
        """The first `count` replies: the number of each one's item in the pool, and its bytes."""
        file = mmap.mmap(self.descriptor, self.size, access=mmap.ACCESS_READ)
        start = self.capacity * _ITEM_NUMBER.itemsize
        replies = np.frombuffer(file, np.uint8, count * self._reply_bytes, start)
        return np.frombuffer(file, _ITEM_NUMBER, count), replies.reshape(count, self._reply_bytes)
