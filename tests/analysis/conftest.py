"""Provides the fixtures that render a study from made-up times, and check each figure."""

import csv

import pytest

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.report.render import render
from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.checks import adapters, folding
from gapsbench.checks.adapters import Adapter, AdapterReport
from gapsbench.results import store
from gapsbench.results.schema import Cell, Gpu, Machine, Measured, Origin, Skipped
from gapsbench.workflow import planning, study_runs
from gapsbench.workflow.plan import Plan
from tests.analysis.figure_checks import assert_fits_a_paper
from tests.support import target

CARD = Gpu(name="Card", architecture=90, multiprocessors=1, clock_mhz=1, memory_bytes=1, driver="")
ORIGIN = Origin(switches={}, unit="u", compiler="c", driver=None, commit=None, run="r")
UNUSED = {"iterations": 1, "digest": "", "checked_items": [], "clock_mhz": [], "throttling": []}
UNUSED |= dict.fromkeys(["device_bytes", "table_bytes", "table_seconds"], 0)


@pytest.fixture(autouse=True)
def saved_figures(monkeypatch):
    """Checks that each figure that a test saves fits a paper, and collects the figures."""
    figures, images = [], drawing.images

    def checked_images(figure):
        assert_fits_a_paper(figure)
        figures.append(figure)
        return images(figure)

    monkeypatch.setattr(drawing, "images", checked_images)
    return figures


@pytest.fixture
def rendered(tmp_path, monkeypatch):
    """Renders a study from made-up times as tmp_path/STUDY.*, and returns the rows of its CSV."""
    monkeypatch.setattr(Plan, "code", lambda _, sweep: sweep.unit)
    methods = dict.fromkeys(catalog.operations(), "composed") | {"sm9.exch_message": "native"}
    report = AdapterReport(version="9", methods=methods, pairing_power="3")
    monkeypatch.setattr(Adapter, "report", lambda _: report)
    mcl = Adapter(source="made up", build=build.runner(target("cpu")))
    blst = Adapter(source="made up", build=folding.library_build())  # Any other build will do.
    monkeypatch.setattr(adapters, "adapter", lambda name, _: blst if name == "blst" else mcl)

    def run(wanted, times, backend="cpu", name="m", study="s"):
        """times(sweep, batch) gives the fields of a measurement, or None to skip the cell."""
        machine = Machine(name=name, cpu="Chip", cores=1, gpu=CARD if backend == "cuda" else None)
        plan, where = Plan.empty(machine, tmp_path), {"backend": backend}
        planning.add_study(plan, study, wanted, target("cpu").model_copy(update=where), quick=False)
        store.write(plan.results.machine_path, machine)
        for sweep in plan.sweeps.values():
            for batch in (size or 16 for size in sweep.budgets):  # Zero is the size `auto`.
                fields = times(sweep, batch)
                batch = (
                    fields.pop("batch", batch) if fields else batch
                )  # The size that `auto` chose.
                own = {
                    key: fields.pop(key)
                    for key in ("device", "switches", "run")
                    if key in (fields or {})
                }
                origin = ORIGIN.model_copy(update=own)
                result = Measured(**UNUSED | fields) if fields else Skipped(reason="no room")
                cell = Cell(conditions=sweep.conditions, batch=batch, origin=origin, result=result)
                plan.results.add_cell(plan.series(sweep), cell)
        plan.results.update_study(study_runs.of_study(plan, study))
        render(plan.results, tmp_path)
        with (tmp_path / f"{study}.csv").open() as file:
            return list(csv.DictReader(file))

    return run
