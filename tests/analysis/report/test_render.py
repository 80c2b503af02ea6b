"""Tests the files written from stored results, and that the committed ones are current."""

import csv
import gzip
import shutil
import subprocess
import sys

import pytest

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.report.render import (
    load_all,
    render,
    render_report,
    render_study,
    write_summary,
)
from gapsbench.cli import render as render_command
from gapsbench.common.errors import InputError
from gapsbench.host import toolchain
from gapsbench.results import store
from gapsbench.results.schema import (
    Cell,
    Conditions,
    Gpu,
    Machine,
    Measured,
    Origin,
    Skipped,
    StudyRow,
    StudyRun,
)
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files
from tests.analysis.figure_checks import assert_fits_a_paper
from tests.analysis.page import Page
from tests.reference_run import FOLDERS, folder_of
from tests.support import ROOT, gapsbench

CONDITIONS = Conditions(timing="kernel", links=1, seed=1, repetitions=3)
ORIGIN = Origin(switches={}, unit="u", compiler="c", driver=None, commit=None, run="r")


def _rendered(tmp_path, table, view, seconds):
    """Renders g1.mul's `seconds`, by variant and batch, on a card of twice the paper's size."""
    folder = MachineFolder(tmp_path / "results")
    gpu = Gpu(
        name="Card", architecture=90, multiprocessors=136, clock_mhz=1710, memory_bytes=1, driver=""
    )
    store.write(folder.machine_path, Machine(name="m", cpu="Chip", cores=1, gpu=gpu))
    rows = []
    for code, (variant, batches) in enumerate(seconds.items()):
        rows.append(
            StudyRow(operation="g1.mul", variant=variant, conditions=CONDITIONS, code=str(code))
        )
        series = folder.series("g1.mul", "cuda", str(code))
        for batch, samples in batches.items():
            result = Skipped(reason="no room")
            if samples:
                facts = dict.fromkeys(["device_bytes", "table_bytes", "table_seconds"], 0)
                facts |= {"checked_items": [0], "clock_mhz": [], "throttling": ["power cap"]}
                result = Measured(seconds=samples, iterations=1, digest="", **facts)
            folder.add_cell(
                series, Cell(conditions=CONDITIONS, batch=batch, origin=ORIGIN, result=result)
            )
    published = study_files.resolve([table])[table].published
    shape = {"view": view, "backend": "cuda", "quick": False, "batches": list(batches)}
    folder.add_study(StudyRun(name="t", title=r"$\bad", rows=rows, published=published, **shape))
    render(folder, tmp_path)
    with (tmp_path / "t.csv").open() as file:
        return list(csv.DictReader(file)), (tmp_path / "t.md").read_text()


def test_the_peak_is_the_best_median_beside_the_published_one(tmp_path):
    paper = {1000: [1e-4, 2e-3, 2e-3], 4000: [1e-3, 2e-3, 4e-3], 8000: None}
    seconds = {"paper": paper, "best": dict.fromkeys(paper)}
    (peak, skipped), text = _rendered(tmp_path, "gaps/table4", "peak", seconds)
    assert (float(peak["batch"]), float(peak["ops_per_second"])) == (4000, 2e6)
    assert float(peak["mean_ops_per_second"]) == pytest.approx(7e6 / 3)
    assert float(peak["rsd_percent"]) == pytest.approx(65.465, abs=0.001)
    assert float(peak["ratio"]) == pytest.approx(2e6 / 2585630.99)
    assert float(peak["ratio_per_sm_and_clock"]) == pytest.approx(1e6 / 2585630.99)
    assert (skipped["ops_per_second"], skipped["ratio"], skipped["status"]) == ("", "", "skipped")
    for fact in ("Card", "RTX 3080", "from a batch of 8,000: no room", "power cap"):
        assert fact in text


def test_speedups_refer_to_the_first_variant(tmp_path):
    seconds = {"paper+scalar_mul=binary": {32: [6e-3] * 3}, "paper": {32: [2e-3] * 3}}
    (basic, fast), _ = _rendered(tmp_path, "gaps/table5", "latency", seconds)
    assert (basic["label"], float(basic["speedup"])) == ("G1 Scalar Mul. (basic)", 1)
    assert (float(fast["speedup"]), float(fast["published_speedup"])) == (3, 1.95)
    assert float(fast["ratio"]) == pytest.approx(2.73 / 2)
    assert fast["ratio_per_sm_and_clock"] == fast["ratio"]  # One warp, at the paper's clock.


def _checked_but_not_drawn(figure):
    assert_fits_a_paper(figure)
    return {"png": b"", "pdf": b""}


def _tables(out):
    files = out.glob("paper_figs/reference/**/[!.]*.*")
    return {f.relative_to(out): f.read_text() for f in files if f.suffix in (".md", ".csv")}


@pytest.mark.parametrize(
    "drawn", [False, pytest.param(True, marks=pytest.mark.exhaustive)], ids=["tables", "figures"]
)
def test_render_rebuilds_the_committed_files_without_a_compiler_or_gpu(
    drawn, tmp_path, monkeypatch
):
    env = {"CXX": "/absent", "CUDACXX": "/absent", "CUDA_VISIBLE_DEVICES": ""}
    if drawn:
        result = gapsbench("render", "--out", tmp_path, env=env)
        assert result.returncode == 0, result.stderr
    else:  # The figures are put together, but not drawn, which takes most of the time.
        monkeypatch.setattr(drawing, "images", _checked_but_not_drawn)
        monkeypatch.setattr(toolchain, "find", lambda _: None)
        render_command.render(out=tmp_path)
    for report in tmp_path.rglob("*.html"):
        page = Page(report.read_text())
        assert page.links <= page.ids
        assert not page.unreachable_samples()
    assert _tables(tmp_path) == _tables(ROOT)
    for file in tmp_path.rglob("*.p[nd][gf]") if drawn else ():
        assert file.read_bytes()[:4] in (b"\x89PNG", b"%PDF")


@pytest.fixture
def reference_copy(tmp_path):
    return MachineFolder(shutil.copytree(folder_of("gaps/table7").path, tmp_path / "m"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.path.name)
def test_the_committed_summary_follows_from_the_samples(folder, tmp_path):
    write_summary(MachineFolder(shutil.copytree(folder.path, tmp_path / "m")))
    assert (tmp_path / "m/summary.csv").read_text() == (folder.path / "summary.csv").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [(gzip.compress(b"{}" * 99)[:-9], "is damaged"), (gzip.compress(b'{"format": 3}'), "format 3")],
    ids=["cut short", "newer"],
)
def test_an_unreadable_sample_file_is_named(reference_copy, tmp_path, content, message):
    for study in reference_copy.path.glob("studies/*/*"):
        if not study.name.startswith("table2.cuda"):
            study.unlink()
    code = next(row.code for row in reference_copy.studies()[0].rows if row.operation == "sm9.sign")
    file = reference_copy.series_path("sm9.sign", "cuda", code)
    file.write_bytes(content)
    with pytest.raises(InputError, match=message) as error:
        render(reference_copy, tmp_path)
    assert file.name in str(error.value)


def test_a_study_without_figures_reads_only_its_own_results_and_imports_no_matplotlib(
    reference_copy, tmp_path
):
    own = {
        reference_copy.series_path(row.operation, run.backend, row.code)
        for run in reference_copy.studies("gaps/table7")
        for row in run.rows
    }
    for file in reference_copy.path.glob("s*/*/*.json*"):
        if file not in own and not file.match("gaps/table7.*"):
            file.write_text("damaged")
    script = (
        "import sys; from pathlib import Path; from gapsbench.analysis.report import render;"
        "render.render_study(render.MachineFolder(Path('m')), Path(), 'gaps/table7');"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    (committed,) = ROOT.glob("paper_figs/reference/*/gaps/table7.md")
    assert (tmp_path / "gaps" / "table7.md").read_text() == committed.read_text()
    with pytest.raises(InputError, match="no results of gaps/absent"):
        render_study(reference_copy, tmp_path, "gaps/absent")


def test_the_report_renders_a_study_again_only_if_its_files_are_missing_or_outdated(tmp_path):
    _rendered(tmp_path, "gaps/table4", "peak", {"paper": {32: [1e-3] * 3}})
    folder, figure = MachineFolder(tmp_path / "results"), tmp_path / "t_throughput.png"
    page = (tmp_path / "report.html").read_text()
    assert figure not in render_report(folder, load_all(folder), tmp_path)
    assert (tmp_path / "report.html").read_text() == page
    figure.unlink()
    assert figure in render_report(folder, load_all(folder), tmp_path)
    series = folder.series("g1.mul", "cuda", "0")
    series.cells[0].result.seconds = [2e-3] * 3
    folder.add_cell(series, series.cells[0])
    assert figure in render_report(folder, load_all(folder), tmp_path)
