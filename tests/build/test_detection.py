import shutil

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from tests.support import needs_nvcc, target


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GAPSBENCH_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache"


def _build(backend):
    """The product, and whether CMake examined the compiler."""
    unit = build.unit("fq.mul", Variant("original"), target(backend))
    unit.run()
    result = (
        unit.path.read_bytes(),
        "identification" in unit.path.with_name("build.log").read_text(),
    )
    shutil.rmtree(unit.path.parent)
    return result


@pytest.mark.parametrize(
    "backend", ["cpu", pytest.param("cuda", marks=[needs_nvcc, pytest.mark.exhaustive])]
)
def test_a_later_build_skips_the_detection_and_gives_the_same_code(backend, cache):
    product, examined = _build(backend)
    assert examined
    assert _build(backend) == (product, False)


def test_a_later_build_sees_the_same_tools(cache, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(tools CXX)\n"
        "get_cmake_property(names CACHE_VARIABLES)\n"
        'list(FILTER names EXCLUDE REGEX "_DIR$|^CMAKE_CACHE_.*_VERSION$")\n'
        "foreach(name ${names})\n"
        '  file(APPEND ${CMAKE_BINARY_DIR}/seen "${name}=${${name}}\\n")\n'
        "endforeach()\n"
    )
    common = {"label": "x", "project": tmp_path, "target": target("cpu")}
    first, later = (build.Build(stem=stem, product="seen", **common) for stem in "ab")
    first.run()
    later.run()
    assert "identification" not in later.path.with_name("build.log").read_text()
    assert "CMAKE_NM=/" in first.path.read_text()
    assert later.path.read_text() == first.path.read_text()


def test_other_flags_and_a_damaged_file_are_detected_anew(cache, monkeypatch):
    product, _ = _build("cpu")
    (kept,) = cache.glob("cmake-*")
    kept.write_bytes(kept.read_bytes()[:100])
    assert _build("cpu") == (product, True)
    monkeypatch.setenv("CXXFLAGS", "-DUNUSED")
    assert _build("cpu") == (product, True)
