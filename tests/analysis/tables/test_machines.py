"""Tests `gapsbench.load`, and the comparison of several machines."""

import csv
import shutil

import pandas as pd
import pytest

import gapsbench
from gapsbench.analysis.report.render import render, render_comparison
from gapsbench.analysis.tables import machines
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files
from tests.support import DATA
from tests.support import gapsbench as command

FORMAT_1 = DATA / "format1"  # Stored results. They must open in every later release, unchanged.


def test_stored_results_of_format_1_open_whole(tmp_path):
    frame = gapsbench.load(str(FORMAT_1))
    stored = pd.read_csv(FORMAT_1 / "machine" / "summary.csv")
    added = [
        "load",
        "p99_seconds",
        "cores",
        "driver",
        "joules_per_op",
        "untimed_work",
        "user_files",
    ]
    assert list(frame) == ["machine", *stored, *added, "samples"]
    assert len(frame) == len(stored) == 4
    assert list(frame.ops_per_second) == pytest.approx(list(stored.ops_per_second))
    assert [sorted(samples)[1] for samples in frame.samples] == list(frame.median_seconds)
    assert tmp_path / "sample.md" in render(MachineFolder(FORMAT_1 / "machine"), tmp_path)


def test_load_takes_the_reference_run_or_says_what_is_missing(tmp_path):
    frame = gapsbench.load()
    summaries = paths.REFERENCE_RUN.glob("*/summary.csv")
    rows = {summary.parent.name: len(pd.read_csv(summary)) for summary in summaries}
    assert frame.machine.value_counts().to_dict() == rows
    with pytest.raises(InputError, match="holds no finished study"):
        gapsbench.load(tmp_path)


def test_a_ratio_across_machines_names_both_and_uses_their_common_sizes(rendered, tmp_path):
    keys = {"operations": "g1.mul", "view": "latency"}
    large = study_files.from_keys(keys | {"batch": ["1", "2", "64"]})
    small = study_files.from_keys(keys | {"batch": ["1", "2"], "variants": "best"})
    rendered(large, lambda *_: {"seconds": [1.0]}, name="a")
    rendered(small, lambda *_: {"seconds": [0.25]}, name="b")
    render_comparison(machines.find([tmp_path]), tmp_path)
    with (tmp_path / "machines.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [[row[k] for k in ("variant", "machine", "batch", "ratio", "over")] for row in rows] == [
        ["best", "a", "2", "", ""],
        ["best", "b", "2", "4", "a"],
    ]
    assert "with another machine: 1 rows" in (tmp_path / "machines.md").read_text()


def test_machines_with_nothing_in_common_give_an_empty_comparison(rendered, tmp_path):
    for name, operation in (("a", "g1.mul"), ("b", "g2.mul")):
        study = study_files.from_keys({"operations": operation, "batch": "1", "view": "latency"})
        rendered(study, lambda *_: {"seconds": [1.0]}, name=name)
    render_comparison(machines.find([tmp_path]), tmp_path)
    assert "with another machine: 4 rows" in (tmp_path / "machines.md").read_text()


def test_two_machines_of_one_kind_stay_apart(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "theirs")
    result = command("render", FORMAT_1, tmp_path / "theirs", FORMAT_1, "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    figures = tmp_path / "paper_figs"
    assert sorted(p.parent.name for p in figures.glob("*/report.html")) == ["machine", "machine-2"]
    assert (figures / "machines.md").read_text().count("1.00× | machine | same") == 2
