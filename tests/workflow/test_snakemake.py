"""Snakemake, called directly, does what its users expect."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from gapsbench.results import store
from tests.support import finish


class Snakemake:
    """Runs two studies, whose results go to a folder with a name that reads as a number."""

    def __init__(self, checkout):
        self.checkout = checkout
        checkout.out = checkout.root / "1_024"
        self.write_study("first", "fq.mul")
        self.write_study("second", "fq.add")

    def write_study(self, name, operation, more=""):
        text = f"operations: {operation}\nvariants: paper\nbatch: 4\nrepetitions: 2\n{more}"
        (self.checkout.root / f"{name}.yaml").write_text(text)

    def start(self, *options, config=()):
        config = ["studies=first.yaml,second.yaml", "backend=cpu", "out=1_024", *config]
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *options, "-c2", "--config", *config],
            cwd=self.checkout.root,
            env=os.environ | {"GAPSBENCH_CACHE": str(self.checkout.cache)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )

    def run(self, *options, config=()):
        return finish(self.start(*options, config=config))

    def output(self, *options):
        result = self.run(*options)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def rules(self, *options):
        """The rule of each job that runs, or would run."""
        return sorted(re.findall(r"^(?:local)?rule (\w+):", self.output(*options), re.MULTILINE))

    def files(self):
        found = [*self.checkout.out.rglob("*"), *self.checkout.cache.glob("*-*/**/*")]
        return {path: path.stat().st_mtime_ns for path in found}

    def run_that_measured(self, operation):
        (series,) = store.MachineFolder(self.checkout.results).all_series(operation).values()
        return series.cells[0].origin.run


@pytest.fixture
def snakemake(checkout):
    return Snakemake(checkout)


def test_reading_the_workflow_writes_nothing_and_shows_real_files(snakemake):
    before = snakemake.files()
    planned = snakemake.output("-n")
    assert re.search(r"input: .*build/field-cpu-\w+/\w+/unit\.so", planned)
    assert re.search(r"output: 1_024/paper_figs/[^/]+/first\.md", planned)
    graph = snakemake.output("--dag")
    assert all(f'label = "{rule}' in graph for rule in ("build", "measure", "table", "report"))
    assert snakemake.files() == before
    assert not snakemake.checkout.out.exists()

    typo = snakemake.run("-n", config=["quik=true"])
    assert (typo.returncode, "'quik' was unexpected" in typo.stdout) == (1, True)


@pytest.mark.exhaustive
def test_each_target_gets_the_jobs_that_it_needs_and_no_more(snakemake):
    checkout = snakemake.checkout
    table = re.search(r"1_024/paper_figs/[^/]+/first\.tex", snakemake.output("-n"))[0]
    assert snakemake.rules(table) == ["measure", "table"]
    assert "fq.mul" in (checkout.root / table).read_text()
    (manifest,) = checkout.results.glob("manifests/*")
    (samples,) = json.loads(manifest.read_text())["samples"].values()
    assert [*checkout.results.glob("samples/*/*")] == [checkout.results / samples]

    assert snakemake.rules() == ["all", "measure", "report", "table"]
    assert len(checkout.rows()) == 2
    assert "finished: wrote the summary" in (checkout.results / "logs/report.log").read_text()
    written = snakemake.files()
    assert "Nothing to be done" in snakemake.output("-n")

    snakemake.write_study("first", "fq.mul", "title: Edited")
    assert snakemake.rules("-n") == ["all", "report", "table"]
    checkout.edit("kernels/gapsbench/field/fp.hpp", "#pragma once", "#pragma once\n// An edit.")
    assert snakemake.rules("-n", table) == ["build", "measure", "table"]
    checkout.edit("kernels/gapsbench/field/fp.hpp", "\n// An edit.", "")
    assert snakemake.files() == written

    first, second = map(snakemake.run_that_measured, ("fq.mul", "fq.add"))
    snakemake.output("--forcerun", str(manifest.relative_to(checkout.root)))
    assert snakemake.run_that_measured("fq.mul") != first
    assert snakemake.run_that_measured("fq.add") == second
    snakemake.output("--forcerun", "measure")
    assert snakemake.run_that_measured("fq.add") != second


def test_the_same_command_goes_on_after_a_kill(snakemake):
    killed = snakemake.start()
    while not list(snakemake.checkout.out.glob("results/*/logs/report.log")):
        assert killed.poll() is None, finish(killed).stdout
        time.sleep(0.02)
    os.killpg(killed.pid, signal.SIGKILL)
    finish(killed)
    assert {*snakemake.rules()} <= {"all", "report"}
    assert len(snakemake.checkout.rows()) == 2
