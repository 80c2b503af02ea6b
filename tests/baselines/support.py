"""What the tests of the baseline libraries share."""

import csv

import pytest

from gapsbench.build import build, libraries
from gapsbench.checks import adapters
from gapsbench.results import store
from tests.support import gapsbench, target


def admitted(library, operation="pairing"):
    """The runner, the library's unit and its report. Skips the test if the library is missing."""
    try:
        adapter = adapters.adapter(library, operation)
    except libraries.UnavailableError as error:
        pytest.skip(f"{library}: {error}")
    runner = build.runner(target("cpu"))
    runner.run()
    report = adapter.report() if adapter.is_admitted() else adapter.examine(runner.path)
    assert (report.failure, report.wrong_answers) == (None, {})
    return runner.path, adapter.build.path, report


def reproduce(study, out, env=None):
    """Runs a study on the CPU. Returns what it printed, the summary's rows, and its results."""
    result = gapsbench("reproduce", study, "--backend", "cpu", "--out", out, env=env)
    assert result.returncode == 0, result.stderr
    (folder,) = store.MachineFolder.below(out / "results")
    with (folder.path / "summary.csv").open() as file:
        return result.stdout, list(csv.DictReader(file)), folder
