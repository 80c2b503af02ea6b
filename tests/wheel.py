"""Installs the package as a wheel, in an environment outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import venv

from gapsbench.common import paths
from tests.support import ROOT


def call(*command, status=0, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    return result


def install(folder):
    """Returns the environment and its site-packages. It borrows the dependencies, offline."""
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    (wheel,) = folder.glob("*.whl")
    venv.create(home := folder / "环境", symlinks=True)
    install = ["install", "--no-index", "--no-deps", "--ignore-installed", wheel]
    call(sys.executable, "-m", "pip", "--python", home / "bin" / "python", *install)
    packages = next(home.glob("lib/python*/site-packages"))
    borrowed = [
        path for path in sys.path if path and path not in (str(ROOT), str(ROOT / "harness"))
    ]
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    return home, packages


def outside_environment():
    """The variables for the installed package, which shares only the tests' build cache."""
    dropped = ("PYTHONPATH", "XDG_CACHE_HOME", "MPLCONFIGDIR", "CUDA_CACHE_PATH")
    env = {name: value for name, value in os.environ.items() if name not in dropped}
    env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), env["PATH"]])  # For CMake.
    return env | {"GAPSBENCH_CACHE": str(paths.cache())}
