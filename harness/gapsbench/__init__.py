"""A research harness for GPU cryptography."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from gapsbench.library.device_arrays import DeviceArray
    from gapsbench.library.kernel import Kernel

__version__ = "0.1.0"


def load(path: str | os.PathLike[str] | None = None) -> "pd.DataFrame":
    """The measured cells stored at or below `path`, or those of the reference run.

    The columns are `machine`, those of summary.csv, and `samples`: see docs/results.md.
    """
    from gapsbench.analysis.tables import machines

    return machines.load(machines.find([] if path is None else [path]))


def kernel(
    name: str, variant: str | None = None, backend: str = "auto", *, workload: str | None = None
) -> "Kernel":
    """A function that runs an operation on a batch of your own: see docs/library.md.

    The default variant is `hardened` if the operation takes a secret, and else `best`. What is not
    in the build cache is built first, with progress on stderr.
    """
    from gapsbench.catalog.variant import Variant
    from gapsbench.library.kernel import Kernel, target_of

    chosen = None if variant is None else Variant.parse(variant)
    return Kernel(name, chosen, target_of(backend), workload)


def to_device(array: "NDArray[Any]") -> "DeviceArray":
    """A copy of a NumPy array on the current GPU. Its `to_host()` copies it back."""
    from gapsbench.library import native
    from gapsbench.library.device_arrays import DeviceArray
    from gapsbench.library.kernel import target_of

    return DeviceArray.from_host(native.load(target_of("cuda")), array)
