"""Tests harness/native/cmake/dependencies.cmake with a package of our own at a file:// address."""

import hashlib
import subprocess
import tarfile

import pytest

from gapsbench.common import paths
from gapsbench.host import toolchain


@pytest.fixture
def configure(tmp_path):
    package = tmp_path / "sample"
    package.mkdir()
    (package / "CMakeLists.txt").write_text('message(STATUS "the sample was configured")\n')
    archive = tmp_path / "sample.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(package, "sample")

    address, checksum = archive.as_uri(), hashlib.sha256(archive.read_bytes()).hexdigest()

    def run(url=address, sha256=checksum):
        (tmp_path / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(user NONE)\n"
            f'include("{paths.NATIVE}/cmake/dependencies.cmake")\n'
            f'gapsbench_require(sample "Sample" "{url}" {sha256} "libsample-dev")\n'
        )
        ninja = f"-DCMAKE_MAKE_PROGRAM={toolchain.require('ninja').path}"
        command = [toolchain.require("cmake").path, "-G", "Ninja", ninja, "-S", ".", "-B", "build"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return result.returncode, " ".join((result.stdout + result.stderr).split())

    return run


def test_a_missing_package_is_downloaded(configure):
    status, said = configure()
    assert status == 0
    assert "the sample was configured" in said


@pytest.mark.parametrize("fault", [{"url": "file:///absent.tar.gz"}, {"sha256": "0" * 64}])
def test_a_failed_download_names_the_package_to_install(configure, fault):
    status, said = configure(**fault)
    assert status != 0
    assert "Sample is not installed" in said
    assert "Install libsample-dev" in said
