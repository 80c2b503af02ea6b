"""`reproduce` from end to end: what it builds, measures, keeps and skips."""

import pytest

from gapsbench.results import store
from tests.checkout import Checkout
from tests.support import BACKENDS


def _jobs(result, verb):
    assert result.returncode == 0, result.stderr
    return [line for line in result.stderr.splitlines() if f"] {verb} " in line]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_study_gives_samples_a_summary_tables_and_figures(tmp_path, backend):
    checkout = Checkout(tmp_path, backend)
    result = checkout.reproduce(timing="[kernel, end_to_end]", repetitions=3)
    assert len(_jobs(result, "measured")) == 2
    assert not _jobs(result, "built")
    rows = checkout.rows()
    assert {(row["timing"], row["batch"]) for row in rows} == {
        (timing, batch) for timing in ("kernel", "end_to_end") for batch in ("1", "16")
    }
    for row in rows:
        assert (row["backend"], row["variant"], row["repetitions"]) == (backend, "paper", "3")
        links = int(row["batch"]) * 1024
        assert float(row["ops_per_second"]) == pytest.approx(links / float(row["median_seconds"]))
    (series,) = store.MachineFolder(checkout.results).all_series("fq.mul").values()
    assert [len(cell.result.seconds) for cell in series.cells] == [3] * 4
    assert all({0, cell.batch - 1} <= set(cell.result.checked_items) for cell in series.cells)
    figures = checkout.out / "paper_figs" / checkout.results.name
    endings = {file.name.removeprefix("my 研究") for file in figures.glob("[!.]*")}
    assert endings == {".md", ".csv", ".tex", "_throughput.png", "_throughput.pdf"} | {
        "report",
        "report.html",
    }
    assert f"Report: {figures / 'report.html'}\n" in result.stderr
    table, _, summary = result.stdout.partition("What is fastest")
    printed_rows = [line for line in table.splitlines() if line.startswith("|")]
    assert printed_rows
    assert "\n".join(printed_rows) in (figures / "my 研究.md").read_text()
    assert " fq.mul " in summary


def test_only_what_changed_is_built_and_measured(checkout):
    assert _jobs(checkout.reproduce(), "measured")
    before, first_code = checkout.snapshot(), checkout.rows()[0]["code"]

    checkout.edit(
        "kernels/gapsbench/pairing/line.hpp", "#pragma once", "#pragma once\n// Not included by fq."
    )
    again = checkout.reproduce()
    assert "nothing to build or measure" in again.stderr
    assert not _jobs(again, "built") + _jobs(again, "measured")
    assert checkout.snapshot() == before

    checkout.edit(
        "kernels/gapsbench/field/words.hpp", "#pragma once", "#pragma once\n// A comment."
    )
    commented = checkout.reproduce()
    assert (len(_jobs(commented, "built")), len(_jobs(commented, "measured"))) == (1, 0)

    checkout.edit(
        "kernels/gapsbench/field/fp.hpp", "<true>(product(a, b))", "<true>(product(b, a))"
    )
    changed = checkout.reproduce()
    assert (len(_jobs(changed, "built")), len(_jobs(changed, "measured"))) == (1, 1)
    assert checkout.rows()[0]["code"] != first_code

    (wider,) = _jobs(checkout.reproduce(batch="[1, 4, 16]"), "measured")
    assert "1 of 1 sizes" in wider


@pytest.mark.exhaustive
def test_a_cell_beyond_its_budget_is_skipped_until_the_budget_grows(checkout):
    result = checkout.reproduce(budget="1e-9")
    assert result.returncode == 0, result.stderr
    assert not checkout.rows()
    assert [row["batch"] for row in checkout.rows("skipped.csv")] == ["1", "16"]
    assert "over the budget" in result.stdout
    assert not _jobs(checkout.reproduce(budget="1e-9"), "measured")
    assert _jobs(checkout.reproduce(budget=100), "measured")
    assert (len(checkout.rows()), len(checkout.rows("skipped.csv"))) == (2, 0)


def test_a_cell_beyond_the_memory_is_skipped_and_smaller_ones_are_kept(checkout):
    checkout.edit(
        "kernels/gapsbench/executors/batch.hpp",
        "outputs.resize(",
        "if (count > 8) throw std::bad_alloc();\noutputs.resize(",
    )
    assert _jobs(checkout.reproduce(), "measured")
    assert [row["batch"] for row in checkout.rows()] == ["1"]
    (skipped,) = checkout.rows("skipped.csv")
    assert "out of memory" in skipped["skipped"]


def test_a_compile_error_is_named_with_its_log(checkout):
    checkout.edit("kernels/gapsbench/field/fp.hpp", "#pragma once", "#error planted")
    result = checkout.reproduce()
    assert result.returncode == 1
    assert all(part in result.stderr for part in ("field (paper, cpu)", "planted", "build.log"))


def test_threads_that_cannot_start_are_named(checkout):
    small = "sh -c 'ulimit -s 8192; ulimit -v 400000; exec \"$@\"' sh"
    result = checkout.reproduce(threads=1024, env={"GAPSBENCH_LAUNCHER": small})
    assert result.returncode == 1
    assert "cannot start 1024 threads" in result.stderr
