import pytest

from gapsbench.errors import JobError
from gapsbench.harness import build, sources
from tests.support import target


@pytest.fixture
def header(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("")
    (tmp_path / "main.cpp").write_text('#include "a.hpp"\n')
    (tmp_path / "a.hpp").write_text('#include "a.hpp"\n')
    return tmp_path / "a.hpp"


def _build(header):
    folder = header.parent
    names = dict.fromkeys(["label", "stem", "product"], "x")
    return build.Build(project=folder, sources=[folder / "main.cpp"], target=target("cpu"), **names)


def test_a_header_is_read_afresh_after_planning(header):
    with sources.read_once():
        planned = _build(header).name
        assert _build(header).name == planned
    assert _build(header).name == planned
    header.write_text("int changed;\n")
    assert _build(header).name != planned


def test_a_header_that_changes_during_planning_fails_its_build(header, tmp_path, monkeypatch):
    monkeypatch.setenv("GAPSBENCH_CACHE", str(tmp_path / "cache"))
    with sources.read_once():
        _build(header)
        header.write_text("int changed;\n")
        stale = _build(header)
    with pytest.raises(JobError, match="changed during the run"):
        stale.run()
    assert not stale.path.exists()
