"""Pipes to a runner that do not wait for ever."""

import fcntl
import io
import math
import os
import select
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from gapsbench.common.errors import InputError

if TYPE_CHECKING:
    from typing_extensions import Buffer

VARIABLE = "GAPSBENCH_TIMEOUT"
_PIPE_BYTES = 2**20  # A batch can be hundreds of megabytes.
_LONGEST_SECONDS = 2e6  # That poll() takes.


def from_environment() -> float | None:
    """The user's seconds, if any."""
    if not (text := os.environ.get(VARIABLE, "").strip()):
        return None
    with suppress(ValueError):
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    raise InputError(f"{VARIABLE} must be a number of seconds above 0, not '{text[:40]}'.")


class PatientPipe(io.FileIO):
    """Raises TimeoutError once the other end has been idle for `patience()` seconds."""

    def __init__(self, descriptor: int, mode: str, patience: Callable[[], float]) -> None:
        super().__init__(descriptor, mode)
        os.set_blocking(descriptor, False)
        with suppress(OSError):  # Over the user's limit, it keeps its size.
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._patience, self._poll = patience, select.poll()
        self._poll.register(descriptor, select.POLLIN if mode == "r" else select.POLLOUT)

    def readinto(self, buffer: "Buffer") -> int:
        return self._when_ready(super().readinto, buffer)

    def write(self, buffer: "Buffer") -> int:
        return self._when_ready(super().write, buffer)

    def _when_ready(self, move: Callable[["Buffer"], int | None], buffer: "Buffer") -> int:
        while (moved := move(buffer)) is None:
            if not self._poll.poll(1000 * min(self._patience(), _LONGEST_SECONDS)):
                raise TimeoutError
        return moved
