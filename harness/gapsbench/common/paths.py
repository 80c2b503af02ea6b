"""Locates the package's own files and the build cache."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the checkout's other folders in data/, laid out as they are in a checkout.
CHECKOUT = None if (PACKAGE / "data").exists() else PACKAGE.parent.parent
ROOT = CHECKOUT or PACKAGE / "data"

KERNELS = ROOT / "kernels"
EXAMPLES = ROOT / "examples"
BASELINES = ROOT / "baselines"
VARIANTS = ROOT / "variants"
CONFIGS = ROOT / "configs"
REFERENCE_RUN = ROOT / "results" / "reference"
NATIVE = ROOT / "harness" / "native"
PROFILES = ROOT / "harness" / "profiles"
SNAKEFILE = ROOT / "Snakefile"
STANDARD_CASES = PACKAGE / "reference" / "standard_cases.json"
REPORT = "report.html"  # The name of the report, which lies beside a machine's figures.


def cache() -> Path:
    """The folder of the build cache. For an installed package, it lies outside the package."""
    if chosen := os.environ.get("GAPSBENCH_CACHE"):
        return Path(chosen).absolute()
    if CHECKOUT:
        return CHECKOUT / "build"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gapsbench"


def prepare_environment() -> None:
    """Sets the variables that this process's libraries and its child processes read."""
    os.environ["GAPSBENCH_CACHE"] = str(cache())
    # Snakemake, Matplotlib and the CUDA driver would each keep files in the home folder.
    for variable in ("XDG_CACHE_HOME", "MPLCONFIGDIR", "CUDA_CACHE_PATH"):
        os.environ.setdefault(variable, str(cache() / "tools"))
