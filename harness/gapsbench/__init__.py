"""A research harness for GPU cryptography."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

__version__ = "0.1.0"


def load(path: str | os.PathLike[str] | None = None) -> "pd.DataFrame":
    """The measured cells stored at or below `path`, or those of the reference run.

    The columns are `machine`, those of summary.csv, and `samples`: see docs/results.md.
    """
    from gapsbench.analysis.tables import machines

    return machines.load(machines.find([] if path is None else [path]))
