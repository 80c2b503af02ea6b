"""Whole studies, rendered from made-up times."""

import csv

import pytest

from gapsbench import records
from gapsbench.analysis.render import render
from gapsbench.harness import planning, study_files
from gapsbench.harness.plan import Plan
from gapsbench.harness.study import Study
from gapsbench.records import Cell, Machine, Measured, Origin
from tests.support import target

ORIGIN = Origin(switches={}, unit="u", compiler="c", driver=None, commit=None, run="r")
UNUSED = {"iterations": 1, "digest": "", "checked_items": [], "clock_mhz": [], "throttling": []}
UNUSED |= dict.fromkeys(["device_bytes", "table_bytes", "table_seconds"], 0)


@pytest.fixture
def rendered(tmp_path, monkeypatch):
    monkeypatch.setattr(Plan, "code", lambda _, sweep: sweep.unit)

    def run(wanted, times):
        """times(sweep, batch) gives the fields of a measurement."""
        plan = Plan.empty(Machine(name="m", cpu="Chip", cores=1, gpu=None), tmp_path)
        planning.add_study(plan, "s", wanted, target("cpu"), quick=False)
        records.write(plan.results.machine_path, plan.machine)
        for sweep in plan.sweeps.values():
            for batch in sweep.budgets:
                result = Measured(**UNUSED, **times(sweep, batch))
                cell = Cell(conditions=sweep.conditions, batch=batch, origin=ORIGIN, result=result)
                plan.results.add_cell(plan.series(sweep), cell)
        plan.results.add_study(next(plan.study_runs()))
        render(plan.results, tmp_path)
        with (tmp_path / "s.csv").open() as file:
            return list(csv.DictReader(file))

    return run


@pytest.mark.parametrize("name", ["xie/table2", "xie/table3"])
def test_every_published_time_stands_beside_a_measured_one(rendered, name):
    wanted = study_files.resolve([name])[name]
    rows = rendered(wanted, lambda sweep, _: {"seconds": [1 + (sweep.variant == "xie_plain")]})
    labelled = {row["label"]: row for row in rows if row["label"]}
    assert list(labelled) == [row.label for row in wanted.published.rows]
    if both := labelled.get("Key exchange (after)"):
        assert (float(both["milliseconds"]), float(both["speedup"])) == (2000, 2)


def test_against_compares_rates_in_the_same_workload(rendered):
    def group(operation, variants, baseline, **keys):
        against = {"operation": baseline, "variant": "paper"}
        return {"operations": operation, "variants": variants, "against": against} | keys

    groups = [
        group("sm9.sign", ["best", "paper"], "sm9.sign", workloads=["default", "fixed_key"]),
        group(["fq.mul", "fq2.mul"], "paper", "fq.mul"),
    ]

    def times(sweep, _batch):
        return {"seconds": [(1 + (sweep.variant == "paper")) * len(sweep.conditions.workload)]}

    rows = rendered(Study.model_validate({"groups": groups, "batch": 4, "view": "latency"}), times)
    assert [float(row["speedup"]) for row in rows] == [2, 1, 2, 1, 1, 0.5]


def test_the_shares_are_those_of_the_median_repetition(rendered, tmp_path):
    keys = {"operations": "sm9.sign", "variants": "paper", "batch": 4, "view": "breakdown"}
    times = {"seconds": [90, 10, 8], "allocation_seconds": [80, 1, 2], "kernel_seconds": [5, 7, 6]}
    (row,) = rendered(Study.model_validate(keys), lambda *_: times)
    shares = [float(row[f"{part}_percent"]) for part in ("allocation", "transfer", "kernel")]
    assert shares == [10, 20, 70]
    assert (tmp_path / "s_shares.png").exists()


def test_scaling_prints_the_ends_and_the_knee(rendered, tmp_path):
    keys = {"operations": "g1.mul", "variants": "paper", "batch": "1..64", "view": "scaling"}
    rows = rendered(Study.model_validate(keys), lambda _, batch: {"seconds": [max(8, batch)]})
    assert len(rows) == 7
    lines = [line.split("|") for line in (tmp_path / "s.md").read_text().splitlines()]
    assert [int(line[4]) for line in lines if "g1.mul" in "".join(line[:2])] == [1, 8, 64]
