"""Builds the libraries that stand in for a driver or simulate a fault."""

import subprocess
from pathlib import Path

from gapsbench.host import toolchain


def library(source, path):
    """Compiles one of the mocks to a shared library at `path`, and returns the path."""
    command = [toolchain.require("c++").path, "-std=c++20", "-shared", "-fPIC", "-o", path]
    subprocess.run([*command, Path(__file__).with_name(source), "-ldl"], check=True)
    return path


def driver(folder):
    """Builds driver.cpp, and returns the environment in which a process sees its mock card."""
    library("driver.cpp", folder / "libcuda.so.1")
    return {"LD_LIBRARY_PATH": str(folder)}
