"""Results of format 1, whose bn254 is Nogami's curve, open as bn254_nogami and stay apart."""

import shutil

import pandas as pd
import pytest

import gapsbench
from gapsbench.analysis.report.render import render, write_summary
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.checks.stored_runs import StoredRuns
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import column
from gapsbench.results import migration
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files
from gapsbench.timing.sweep import inputs_of
from gapsbench.workflow import destination
from tests.support import DATA

STORED = DATA / "format1_nogami" / "machine"  # Commit 3a38a0e measured and wrote these files.
RENAMED = ["bn254_nogami.g1.mul", "bn254_nogami.pairing"]


@pytest.fixture
def folder(tmp_path):
    return MachineFolder(shutil.copytree(STORED, tmp_path / "machine"))


def _contents(path):
    return {
        file.relative_to(path): file.read_bytes() for file in path.rglob("*.*") if file.is_file()
    }


def test_old_results_open_whole_under_the_new_name_and_stay_as_they_are(folder, tmp_path):
    frame, summary = gapsbench.load(folder.path), pd.read_csv(STORED / "summary.csv")
    assert list(summary.operation) == ["bn254.g1.mul", "bn254.pairing"]
    assert list(frame.operation) == RENAMED
    assert list(frame.ops_per_second) == pytest.approx(list(summary.ops_per_second))
    assert [sorted(samples)[1] for samples in frame.samples] == list(frame.median_seconds)

    render(folder, tmp_path / "figures")
    assert list(pd.read_csv(tmp_path / "figures/nogami.csv").curve) == ["BN254 (Nogami)"] * 2
    assert "Nogami's BN254 is another curve" in (tmp_path / "figures/nogami.md").read_text()
    assert "samples/bn254.pairing/mcl-" in (tmp_path / "figures/report.html").read_text()
    assert _contents(folder.path) == _contents(STORED)


def test_new_results_of_bn254_share_the_folder_and_are_told_apart(folder):
    (run,) = folder.studies()
    row = next(row for row in run.rows if row.operation == "bn254_nogami.pairing")
    (cell,) = folder.series(row.operation, "mcl", row.code).cells
    assert not folder.all_series("bn254.pairing")

    new_row = row.model_copy(update={"operation": "bn254.pairing", "code": "new"})
    new_path = folder.add_cell(folder.series("bn254.pairing", "mcl", "new"), cell)
    folder.add_study(run.model_copy(update={"name": "ethereum", "rows": [new_row]}))
    (old_path,) = folder.all_series("bn254_nogami.pairing")
    assert list(folder.all_series("bn254.pairing")) == [new_path]
    assert old_path.parent == new_path.parent

    write_summary(folder)
    assert list(pd.read_csv(folder.path / "summary.csv").operation) == ["bn254.pairing", *RENAMED]


def test_an_old_series_keeps_its_curve_when_it_gets_another_cell(folder):
    ((path, series),) = folder.all_series("bn254_nogami.pairing").items()
    assert folder.add_cell(series, series.cells[0].model_copy(update={"batch": 9})) == path
    assert len(folder.all_series("bn254_nogami.pairing")[path].cells) == 2
    assert not folder.all_series("bn254.pairing")


@pytest.mark.parametrize("operation", RENAMED)
def test_old_results_on_nogamis_curve_do_not_fail_a_new_measurement(folder, operation):
    ((cell,),) = (series.cells for series in folder.all_series(operation).values())
    inputs = inputs_of(operation, cell.conditions)
    outputs = b"".join(round_trip.expected_output(inputs, item) for item in range(cell.batch))
    with ReferencePool(inputs, []) as pool:
        digest = StoredRuns(folder, pool).agreed_digest(column(outputs, cell.batch))
    assert digest != cell.result.digest  # The old inputs were others.


def test_only_the_names_of_operations_change():
    kept = {"name": "bn254.pairing", "title": "bn254.pairing", "source": "a/bn254.pairing.yaml"}

    def document(curve):
        return kept | {
            "rows": [
                {"operation": f"{curve}.gt.exp_fixed", "against": [f"{curve}.gt.exp", "", ""]}
            ],
            "claims": [{"operations": ["pairing", f"{curve}.g2.mul"]}],
            "remarks": [f"To save time, the CPU leaves out g1.mul, {curve}.pairing."],
        }

    migrated = migration.migrated(document("bn254") | {"format": 1})
    assert migrated == document("bn254_nogami") | {"format": 2}


def test_a_study_file_that_still_says_bn254_replaces_no_run_on_nogamis_curve(folder):
    def studies(*operations):
        keys = {"operations": list(operations), "libraries": "mcl", "batch": 2}
        return {"nogami": study_files.from_keys(keys)}

    sources, unedited = {"nogami": "nogami.yaml"}, studies("bn254.pairing", "bn254.g1.mul")
    assert destination.names_in(folder, studies(*RENAMED), sources) == {"nogami": "nogami"}
    assert destination.names_in(folder, unedited, sources) == {"nogami": "nogami-2"}
    notice = destination.notice_of_other_name(folder, "nogami", unedited["nogami"], "nogami-2")
    assert "now bn254_nogami" in notice
