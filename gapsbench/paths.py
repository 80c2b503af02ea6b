"""Where the package's own files and the build cache are."""

import os
from pathlib import Path

# Not resolved: in a checkout, the folders below are symlinks to the top-level ones.
PACKAGE = Path(__file__).absolute().parent
HARNESS = PACKAGE / "harness"
KERNELS = PACKAGE / "kernels"
BASELINES = PACKAGE / "baselines"
VARIANTS = PACKAGE / "variants"
CONFIGS = PACKAGE / "configs"
REFERENCE = PACKAGE / "reference"
PROFILES = HARNESS / "profiles"
SNAKEFILE = PACKAGE / "Snakefile"
STANDARD_CASES = HARNESS / "reference" / "standard_cases.json"
REPORT = "report.html"  # Beside a machine's figures.

CHECKOUT = PACKAGE.parent if KERNELS.is_symlink() else None


def cache() -> Path:
    """The build cache. An installed package never writes inside itself."""
    if chosen := os.environ.get("GAPSBENCH_CACHE"):
        return Path(chosen).absolute()
    if CHECKOUT:
        return CHECKOUT / "build"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gapsbench"


def confine_tools() -> None:
    """Matplotlib, Snakemake and the CUDA driver would each keep files in the home folder."""
    os.environ["GAPSBENCH_CACHE"] = str(cache())
    tools = cache() / "tools"
    for variable in ("XDG_CACHE_HOME", "MPLCONFIGDIR", "CUDA_CACHE_PATH"):
        os.environ.setdefault(variable, str(tools))
