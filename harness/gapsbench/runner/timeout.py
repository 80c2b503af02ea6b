"""Reads the user's limit on how long a runner may be silent."""

import math
import os
from contextlib import suppress

from gapsbench.common.errors import InputError

VARIABLE = "GAPSBENCH_TIMEOUT"


def from_environment() -> float | None:
    """The limit in seconds, or None if the user has set none."""
    if not (text := os.environ.get(VARIABLE, "").strip()):
        return None
    with suppress(ValueError):
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    raise InputError(f"{VARIABLE} must be a number of seconds above 0, not '{text[:40]}'.")
