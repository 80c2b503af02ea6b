"""Libraries that stand in for a driver or a fault, built from the sources beside this."""

import subprocess
from pathlib import Path

from gapsbench.host import toolchain


def library(source, path):
    command = [toolchain.require("c++").path, "-std=c++20", "-shared", "-fPIC", "-o", path]
    subprocess.run([*command, Path(__file__).with_name(source), "-ldl"], check=True)
    return path


def driver(folder):
    """The environment in which a card is seen: see driver.cpp."""
    library("driver.cpp", folder / "libcuda.so.1")
    return {"LD_LIBRARY_PATH": str(folder)}
