"""Owns the file in memory in which the load generator keeps replies for a check after the load."""

import mmap
import os
import weakref
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gapsbench.inputs.record_layout import Column

_FIRST_BYTES = 2**24
_ITEM_INDEX = np.dtype("<u4")


def max_file_bytes(quota_file: Path = Path("/sys/fs/cgroup/memory.max")) -> int:
    """The limit for all of a load's files: a quarter of the host's or the container's memory."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # Without a quota, the file says "max".
        memory = min(memory, int(quota_file.read_text()))
    return memory // 4


class KeptReplies:
    """The file that native/server/kept_replies.hpp lays out. Each load overwrites it."""

    def __init__(self, reply_bytes: int) -> None:
        self._reply_bytes, self.size = reply_bytes, 0
        self.descriptor = os.memfd_create("replies")
        weakref.finalize(self, os.close, self.descriptor)
        self.grow()

    @property
    def capacity(self) -> int:
        return self.size // (_ITEM_INDEX.itemsize + self._reply_bytes)

    def grow(self, files: int = 1) -> bool:
        """Doubles the file. Returns False if it has its whole share, as one of so many files."""
        size = min(max(2 * self.size, _FIRST_BYTES + self._reply_bytes), max_file_bytes() // files)
        if size <= self.size:
            return False
        os.ftruncate(self.descriptor, size)
        self.size = size
        return True

    def read(self, count: int) -> tuple[NDArray[np.uint32], Column]:
        """The first `count` replies: the index of each one's item in the pool, and its bytes."""
        file = mmap.mmap(self.descriptor, self.size, access=mmap.ACCESS_READ)
        start = self.capacity * _ITEM_INDEX.itemsize
        replies = np.frombuffer(file, np.uint8, count * self._reply_bytes, start)
        return np.frombuffer(file, _ITEM_INDEX, count), replies.reshape(count, self._reply_bytes)
