"""Tests how measured studies enter the reference run, on copies of parts of that run."""

import shutil

import pytest

from gapsbench.analysis.statistics import cells
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.results import reference_run, store
from gapsbench.results.store import MachineFolder
from tests.reference_run import FOLDERS, folder_of
from tests.support import gapsbench

STUDY, OTHER = "gaps/table5", "gaps/table4"


def _files(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def _cells(folder, study):
    loaded = cells.load(folder, folder.studies(study))
    return loaded[[*cells.CELL_KEYS, "samples", "origin"]].to_dict("records")


@pytest.fixture
def measured(tmp_path):
    """A folder results/MACHINE with two studies, of a machine that is called `new`."""
    reference_run.adopt(folder_of(STUDY), [STUDY, OTHER], tmp_path / "results")
    (folder,) = MachineFolder.below(tmp_path / "results")
    store.write(folder.machine_path, folder.machine().model_copy(update={"name": "new"}))
    return folder


def test_a_study_moves_to_its_new_machine_and_no_unused_sample_stays(measured, tmp_path):
    reference, alone = tmp_path / "reference", tmp_path / "alone"
    reference_run.adopt(folder_of(STUDY), [STUDY, OTHER], reference)
    reference_run.adopt(measured, [STUDY], reference)
    new, old = MachineFolder(reference / "new"), MachineFolder(reference / measured.path.name)
    assert [{run.name for run in folder.studies()} for folder in (new, old)] == [{STUDY}, {OTHER}]
    assert _cells(new, STUDY) == _cells(folder_of(STUDY), STUDY)

    reference_run.adopt(folder_of(OTHER), [OTHER], alone)
    stored = (series for path in old.path.glob("samples/*") for series in path.iterdir())
    assert len(list(stored)) == len(list(alone.glob("*/samples/*/*")))

    reference_run.adopt(measured, [OTHER], reference)
    assert [folder.name for folder in reference.iterdir()] == ["new"]


def test_a_study_keeps_its_cells_when_another_brings_the_same_from_a_slower_host(tmp_path):
    for name in ("results", "reference"):
        reference_run.adopt(folder_of(STUDY), [STUDY], tmp_path / name)
    (later,), (reference,) = (MachineFolder.below(tmp_path / n) for n in ("results", "reference"))
    for run in later.studies(STUDY):
        later.add_study(run.model_copy(update={"name": "twin", "run_ids": None}))
    for path, series in later.all_series("g1.mul").items():
        for cell in series.cells:
            cell.origin = cell.origin.model_copy(update={"run": "later"})
            cell.result.seconds = [2 * seconds for seconds in cell.result.seconds]
        store.write(path, series)

    reference_run.adopt(later, ["twin"], reference.path.parent)
    assert _cells(reference, STUDY) == _cells(folder_of(STUDY), STUDY)
    assert _cells(reference, "twin") == _cells(later, "twin") != _cells(reference, STUDY)

    reference_run.adopt(folder_of(STUDY), [STUDY], reference.path.parent)
    assert _cells(reference, "twin") == _cells(later, "twin")


def _make_quick(folder):
    for run in folder.studies(STUDY):
        folder.add_study(run.model_copy(update={"quick": True}))


def _lack_a_library(folder):
    run = folder.studies(STUDY)[0]
    rows = [row.model_copy(update={"not_measured": "no copy"}) for row in run.rows]
    folder.add_study(run.model_copy(update={"backend": "relic", "library": "RELIC", "rows": rows}))


def _make_dirty(folder):
    for path, series in folder.all_series("g1.mul").items():
        for cell in series.cells:
            cell.origin = cell.origin.model_copy(update={"commit": "abc-dirty"})
        store.write(path, series)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: folder.remove_study(STUDY), "it has no results"),
        (_make_quick, "a quick one"),
        (_lack_a_library, "RELIC was not measured"),
        (_make_dirty, "g1.mul was measured on code that was not committed"),
        (lambda folder: shutil.rmtree(folder.path / "samples/g1.mul"), "has no samples"),
    ],
)
def test_an_unfit_study_is_refused_and_nothing_changes(spoil, cause, measured, tmp_path):
    reference_run.adopt(folder_of(STUDY), [STUDY], reference := tmp_path / "reference")
    before = _files(reference)
    spoil(measured)
    with pytest.raises(InputError, match=cause):
        reference_run.adopt(measured, [STUDY, OTHER], reference)
    assert _files(reference) == before


def test_refresh_refuses_a_folder_without_results(tmp_path):
    result = gapsbench("refresh", "--from", tmp_path)
    assert (result.returncode, "it lacks machine.json" in result.stderr) == (2, True)


def test_the_cpu_rows_of_each_study_of_the_reference_run_took_turns_in_one_run():
    for folder in FOLDERS:
        for study in {run.name for run in folder.studies()}:
            timed = cells.measured(cells.load(folder, folder.studies(study)))
            on_cpu = timed.query("backend != 'cuda' and timing != 'service'")
            assert on_cpu.run.nunique() <= 1, study


def test_the_reference_run_is_below_10_mb():
    assert sum(map(len, _files(paths.REFERENCE_RUN).values())) < 10**7
