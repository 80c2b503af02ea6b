"""Tests Figure 5, eta.csv and Table 7 of GAPS on the stored results of made-up engines."""

import csv

import pytest

from gapsbench.analysis.report.render import render, write_summary
from gapsbench.analysis.statistics import study_results
from gapsbench.analysis.tables import thresholds
from gapsbench.results import store
from gapsbench.results.schema import Cell, Conditions, Gpu, Machine, Measured, StudyRow, StudyRun
from gapsbench.studies import study_files
from tests.analysis.conftest import ORIGIN, UNUSED

GPU = Gpu(name="Card", architecture=90, multiprocessors=1, clock_mhz=1, memory_bytes=1, driver="")
SIZES = [1, 10, 20, 30]

# By back end and threads: seconds for a batch, or why it was not measured.
ENGINES = {
    ("cuda", 1): lambda _: 14.5,
    ("cpu", 1): lambda n: n,
    ("cpu", 4): lambda n: n / 4,
    ("gmssl", 1): lambda n: 50 * n,
    ("relic", 1): "no copy was found",
}


def _store(path, name, engines, sizes=SIZES, variant="best"):
    study, folder, runs = study_files.resolve([name])[name], store.MachineFolder(path), {}
    store.write(folder.machine_path, Machine(name="m", cpu="Chip", cores=4, gpu=GPU))
    for (backend, threads), seconds in engines.items():
        conditions = Conditions(
            timing="end_to_end", threads=threads, links=1, seed=1, repetitions=1
        )
        row = StudyRow(operation="sm9.sign", variant=variant, conditions=conditions, code="c")
        library = None if backend in ("cuda", "cpu") else backend.upper()
        facts = {"title": "T", "view": study.view, "quick": False, "published": study.published}
        run = StudyRun(name=name, backend=backend, library=library, batches=sizes, rows=[], **facts)
        runs.setdefault(backend, run).rows.append(row)
        row.not_measured = seconds if isinstance(seconds, str) else None
        for size in [] if row.not_measured else sizes:
            result = Measured(seconds=[seconds(size)], **UNUSED)
            cell = Cell(conditions=conditions, batch=size, origin=ORIGIN, result=result)
            folder.add_cell(folder.series("sm9.sign", backend, "c"), cell)
    folder.update_study(list(runs.values()))
    write_summary(folder)
    render(folder, path)
    return (path / f"{name}.md").read_text()


def test_eta_csv_has_a_row_for_each_engine_that_was_measured(tmp_path):
    text = _store(tmp_path, "gaps/fig5", ENGINES)
    assert (tmp_path / "eta.csv").read_text().splitlines() == [
        "operation,cpu_backend,threads,eta,low,high",
        "sm9.sign,cpu,1,15,14,16",
        "sm9.sign,cpu,4,,28,",
        "sm9.sign,gmssl,1,1,1,1",
    ]
    assert "the CPU still leads at 30" in text
    assert "RELIC was not measured: no copy was found." in text
    assert (tmp_path / "gaps" / "fig5_latency.png").exists()


@pytest.mark.parametrize(
    ("relic", "engine", "on_grid"), [(lambda n: 2 * n, "RELIC", 10), ("absent", "our CPU code", 20)]
)
def test_the_papers_eta_is_that_of_paper_against_relic_on_its_grid(
    tmp_path, relic, engine, on_grid
):
    _store(tmp_path, "gaps/fig5", ENGINES | {("relic", 1): relic}, variant="paper")
    with (tmp_path / "gaps" / "fig5.csv").open() as file:
        first, *others = csv.DictReader(file)
    assert (first["on_grid"], first["published_eta"]) == (str(on_grid), "20")
    assert {row["published_eta"] for row in others} == {""}
    folder = store.MachineFolder(tmp_path)
    first, ours = thresholds.summary(study_results.load(folder, "", folder.studies(), None))
    assert f"({engine}), η is {on_grid} at its sizes, where the paper has 20." in first
    assert "η is 15 on one core, and above all measured sizes on 4 threads." in ours


def test_without_gpu_results_there_is_no_eta(tmp_path):
    text = _store(tmp_path, "gaps/fig5", {k: v for k, v in ENGINES.items() if k[0] != "cuda"})
    assert (tmp_path / "eta.csv").read_text() == "operation,cpu_backend,threads,eta,low,high\n"
    assert "There are no GPU results" in text


def test_a_run_without_the_gpu_keeps_the_thresholds_and_a_dropped_engine_leaves(tmp_path):
    _store(tmp_path, "gaps/fig5", ENGINES)
    found = (tmp_path / "eta.csv").read_text()
    _store(tmp_path, "gaps/fig5", {("cpu", 1): ENGINES["cpu", 1]}, sizes=[1])
    assert (tmp_path / "eta.csv").read_text() == found
    text = _store(tmp_path, "gaps/fig5", {key: ENGINES[key] for key in [("cuda", 1), ("relic", 1)]})
    assert len((tmp_path / "eta.csv").read_text().splitlines()) == 1
    assert "no GPU results" not in text


def test_table_7_keeps_quoted_and_measured_rows_apart(tmp_path):
    _, quoted, measured = _store(tmp_path, "gaps/table7", ENGINES).split("\n## ")
    assert quoted.startswith("Quoted") and "8,710,000" in quoted and "Card" not in quoted
    assert measured.startswith("Measured") and "Card" in measured and "OLYM (2022)" not in measured
    assert (tmp_path / "gaps" / "table7.tex").read_text().count(r"\toprule") == 2
    with (tmp_path / "gaps" / "table7.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "Measured here"]
    rates = [float(row["ops_per_second"]) for row in rows[:-1]]
    assert rates == pytest.approx([30 / 14.5, 1, 4, 0.02])
    assert (rows[-1]["status"], rows[-1]["ops_per_second"]) == ("not measured", "")
