"""A research harness for GPU cryptography."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from gapsbench.library.device_arrays import DeviceArray
    from gapsbench.library.kernel import Kernel

__version__ = "0.2.0"


def load(path: str | os.PathLike[str] | None = None) -> "pd.DataFrame":
    """The measured cells stored at or below `path`, or those of the reference run.

    The columns are `machine`, `samples`, and those of summary.csv (docs/reference/result-files.md).
    """
    from gapsbench.analysis.tables import machines

    return machines.load(machines.find([] if path is None else [path]))


def measure(
    study: str | os.PathLike[str] | Mapping[str, object],
    *,
    backend: str = "auto",
    quick: bool = False,
    fresh: bool = False,
    out: str | os.PathLike[str] = ".",
) -> "pd.DataFrame":
    """Runs a study as `reproduce` does, and returns its measured cells in the form of `load`.

    `study` is a file, a built-in study's name, or a dict with a study's keys.
    """
    from gapsbench.analysis.tables import machines
    from gapsbench.common import own_process

    chosen = dict(study) if isinstance(study, Mapping) else os.fspath(study)
    out = os.path.expanduser(out)
    done = own_process.call(
        "measure", study=chosen, backend=backend, quick=quick, fresh=fresh, out=out
    )
    return machines.load_studies(done["machine"], done["path"], done["studies"])


def compare(
    a: str | os.PathLike[str],
    b: str | os.PathLike[str],
    op: str | Sequence[str] = (),
    *,
    backend: str = "auto",
    batch: int | str | None = None,
    timing: str = "kernel",
    workload: str = "default",
    seconds: float | str = 10,
    seed: int = 1,
    sass: bool = True,
    energy: bool = False,
) -> "pd.DataFrame":
    """Judges `b` against `a` as the command `compare` does, with a row for each operation.

    The columns are the keys of `compare --json`. A wrong side raises nothing: its verdict says so.
    """
    import pandas as pd

    from gapsbench.common import own_process

    outcomes = own_process.call(
        "compare",
        a=a,
        b=b,
        op=[op] if isinstance(op, str | os.PathLike) else list(op),
        backend=backend,
        batch=None if batch is None else str(batch),
        timing=timing,
        workload=workload,
        seconds=str(seconds),
        seed=seed,
        sass=sass,
        energy=energy,
    )
    return pd.DataFrame(outcomes)


def kernel(
    name: str, variant: str | None = None, backend: str = "auto", *, workload: str | None = None
) -> "Kernel":
    """A function that runs an operation on a batch of your own: see docs/guides/library.md.

    The default variant is `hardened` if the operation takes a secret, and else `best`. What is not
    in the build cache is built first, with progress on stderr.
    """
    from gapsbench.catalog.variant import Variant
    from gapsbench.library.kernel import Kernel, target_of

    chosen = None if variant is None else Variant.parse(variant)
    return Kernel(name, chosen, target_of(backend), workload)


def to_device(array: "NDArray[Any]") -> "DeviceArray":
    """A copy of a NumPy array on the current GPU. Its `to_host()` copies it back."""
    from gapsbench.host.machine import find_gpu, why_no_gpu
    from gapsbench.library import native
    from gapsbench.library.device_arrays import DeviceArray
    from gapsbench.library.kernel import target_of

    if not find_gpu(ask_nvml=False):
        raise ValueError(f"to_device needs a GPU. {why_no_gpu()}")
    return DeviceArray.from_host(native.load(target_of("cuda")), array)
