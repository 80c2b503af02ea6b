"""A run removes and overwrites nothing of the user's, and reads past what others leave about."""

import shutil

import pytest

from gapsbench import load
from gapsbench.analysis.report.render import render
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files
from gapsbench.workflow import destination
from tests.support import DATA

STUDY = "operations: {}\nvariants: paper\nbatch: [1, 64]\nrepetitions: 4\n"


def _reproduce(checkout, file, operation, *options):
    (path := checkout.root / file).parent.mkdir(exist_ok=True)
    path.write_text(STUDY.format(operation))
    result = checkout.run("reproduce", path, "--backend=cpu", "--out", checkout.out, *options)
    assert result.returncode == 0, result.stderr
    return checkout.out / "paper_figs" / checkout.results.name


@pytest.mark.exhaustive
def test_two_files_of_one_name_and_a_quick_run_keep_their_own_tables(checkout):
    figures = _reproduce(checkout, "a/study.yaml", "fq.mul")
    first = (figures / "study.md").read_text()
    for operation in ("fq.sqr", "fq.add"):  # The second is an edit, which keeps its name.
        _reproduce(checkout, "b/study.yaml", operation)
    assert "fq.add" in (figures / "study-b.md").read_text()
    rows = checkout.rows()
    assert sorted(row["operation"] for row in rows) == ["fq.add"] * 2 + ["fq.mul"] * 2

    _reproduce(checkout, "a/study.yaml", "fq.mul", "--quick")
    assert "in a quick run" in (figures / "quick" / "study.md").read_text()
    assert ((figures / "study.md").read_text(), checkout.rows()) == (first, rows)


@pytest.fixture
def format1(tmp_path):
    return MachineFolder(shutil.copytree(DATA / "format1" / "machine", tmp_path / "machine"))


def test_results_that_name_no_file_give_way_only_to_a_study_that_covers_them(format1):
    (run,) = format1.studies()
    same = {"operations": "fq.mul", "title": run.title, "batch": run.batches}
    same["variants"] = [row.variant for row in run.rows]

    def name(**keys):
        studies = {"sample": study_files.from_keys(same | keys)}
        return destination.names_in(format1, studies, {"sample": "sample.yaml"})["sample"]

    assert name() == name(operations=["fq.mul", "g1.mul"]) == "sample"
    for other in ({"operations": "g1.mul"}, {"variants": "li"}, {"batch": 77}, {"title": "B"}):
        assert name(**other) == "sample-2"


def test_checkpoints_copies_and_a_macs_files_are_not_results(format1, tmp_path):
    def outputs(name):
        render(format1, tmp_path / name)
        return (tmp_path / name / "sample.csv").read_text(), len(load(format1.path))

    clean, study = outputs("clean"), format1.path / "studies" / "sample.cpu.json"
    for copy in (".ipynb_checkpoints/sample.cpu-checkpoint.json", "sample.cpu copy.json"):
        (study.parent / copy).parent.mkdir(exist_ok=True)
        shutil.copy(study, study.parent / copy)
    (format1.path / "sass").mkdir()
    for junk in ("studies/._sample.cpu.json", "samples/fq.mul/._a.json.gz", "sass/._a.json.gz"):
        (format1.path / junk).write_bytes(b"\0\5\26\7")
    assert outputs("littered") == clean
    assert len(format1.all_series("fq.mul")) == 2
