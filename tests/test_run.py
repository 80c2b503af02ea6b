"""Tests how `./run` treats a user's environments, in a project that needs one small package."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT

PROJECT = """[project]
dependencies = ["needed>=2"]
optional-dependencies = {cuda = [], sass = []}
"""
STAMP = "made-by-gapsbench.txt"


@pytest.fixture
def project(tmp_path):
    """A project whose command prints the environment that it runs in."""
    shutil.copy(ROOT / "run", tmp_path)
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "constraints.txt").write_text("needed==2")
    (tmp_path / "harness").mkdir()
    (tmp_path / "harness" / "gapsbench.py").write_text("import sys; print(sys.prefix)")
    with zipfile.ZipFile(tmp_path / "needed-2-py3-none-any.whl", "w") as wheel:
        wheel.writestr("needed-2.dist-info/METADATA", _metadata(2))
        wheel.writestr("needed-2.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("needed-2.dist-info/RECORD", "")
    return tmp_path


def _metadata(version):
    return f"Metadata-Version: 2.1\nName: needed\nVersion: {version}\n"


def _environment(folder, version, ours=False):
    """An environment without pip, which holds this version of the package and a user's file."""
    venv.create(folder, symlinks=True)
    package = next(folder.glob("lib/python*/site-packages")) / f"needed-{version}.dist-info"
    package.mkdir()
    (package / "METADATA").write_text(_metadata(version))
    (folder / "notes.txt").write_text("mine")
    if ours:
        (folder / STAMP).write_text("needed==2\nneeded>=2")
    return folder


def _run(project):
    env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(project)}
    command = [sys.executable, project / "run", "list"]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return Path(result.stdout.strip()).name


def _snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_a_users_environment_that_lacks_a_package_is_left_alone(project):
    theirs = _environment(project / ".venv", version=1)
    _environment(project / ".venv-2", version=2, ours=True)
    before = _snapshot(theirs)
    assert _run(project) == ".venv-2"
    assert _snapshot(theirs) == before


@pytest.mark.exhaustive
def test_an_environment_is_made_and_filled_beside_the_users(project):
    theirs = _environment(project / ".venv", version=1)
    before = _snapshot(theirs)
    assert _run(project) == ".venv-2"
    assert list(project.glob(".venv-2/lib/*/site-packages/needed-2.dist-info"))
    assert _run(project) == ".venv-2"
    assert _snapshot(theirs) == before


def test_a_users_environment_that_has_the_packages_keeps_its_versions(project):
    theirs = _environment(project / ".venv", version=3)
    before = _snapshot(theirs)
    assert _run(project) == ".venv"
    assert _snapshot(theirs) == before


@pytest.mark.parametrize("ours", [False, True])
@pytest.mark.parametrize("damage", ["gone", "too old", "upgraded"])
def test_an_environment_with_an_unusable_python_is_left_alone(project, damage, ours):
    broken = _environment(project / ".venv", version=2, ours=ours)
    packages = next(broken.glob("lib/python*/site-packages"))
    if damage == "gone":
        (broken / "bin" / "python").unlink()
        (broken / "bin" / "python").symlink_to(project / "absent")
    elif damage == "too old":
        (packages / "old.pth").write_text("import sys; sys.version_info = (3, 9, 0)")
    else:
        packages.parent.rename(broken / "lib" / "python3.0")
    _environment(project / ".venv-2", version=2, ours=True)
    before = _snapshot(broken)
    assert _run(project) == ".venv-2"
    assert _snapshot(broken) == before
