"""A sweep meets a fault half way. Its finished cells survive, and the same command goes on."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gapsbench.results import store
from tests import mocks
from tests.support import finish

BATCHES = [1, 16, 256]


class Sweep:
    """A run whose runner stops amid the last batch's 8,192 bytes, and runs a shell command."""

    def __init__(self, checkout, folder):
        self.checkout, self.mark = checkout, folder / "half way"
        self._mocks = [mocks.library("interruption.cpp", folder / "interruption.so")]

    def start(self, fault, *more_mocks, **env):
        """The mark holds the ids of the runner and of its job."""
        mark = shlex.quote(str(self.mark))
        env["MOCK_COMMAND"] = f"echo $PPID $JOB > {mark}.new; mv {mark}.new {mark}; {fault}"
        env["LD_PRELOAD"] = ":".join(map(str, [*self._mocks, *more_mocks]))
        return self.checkout.start_reproduce(batch=BATCHES, env=env)

    def wait(self, run):
        while not self.mark.exists():
            assert run.poll() is None, finish(run).stderr
            time.sleep(0.02)
        return [int(word) for word in self.mark.read_text().split()]

    def cells(self):
        (series,) = store.MachineFolder(self.checkout.results).all_series("fq.mul").values()
        return series.cells

    def assert_named(self, result, cause):
        assert result.returncode == 1
        assert re.search(rf"job measure-fq\.mul-\w+ failed: .*{cause}", result.stderr), (
            result.stderr
        )
        assert "Traceback" not in result.stderr
        log = Path(re.search(r"Job log: (.*)", result.stderr)[1])
        assert "timing fq.mul (paper) on cpu, batch 256" in log.read_text(errors="replace")

    def assert_goes_on(self):
        kept = self.cells()
        assert [cell.batch for cell in kept] == BATCHES[:2]
        result = self.checkout.reproduce(batch=BATCHES)
        assert result.returncode == 0, result.stderr
        assert "1 of 1 sizes" in result.stderr
        assert self.cells()[:2] == kept
        assert [int(row["batch"]) for row in self.checkout.rows()] == BATCHES
        assert not list(self.checkout.out.rglob("*.part"))


@pytest.fixture
def sweep(checkout, tmp_path):
    return Sweep(checkout, tmp_path)


def _is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def test_a_second_run_is_refused_and_a_killed_run_takes_its_jobs_along(sweep):
    run = sweep.start("sleep 600")
    processes = sweep.wait(run)
    second = sweep.checkout.reproduce(batch=BATCHES)
    assert (second.returncode, "another run is using" in second.stderr) == (2, True)
    assert all(map(_is_running, processes))
    (sweep.checkout.results / "samples" / "fq.mul" / ".cut.part").write_bytes(b"\x1f")
    run.kill()
    finish(run)
    sweep.assert_goes_on()
    assert not any(map(_is_running, processes))


def test_an_interrupted_run_says_what_is_kept(sweep):
    run = sweep.start("sleep 600")
    processes = sweep.wait(run)
    run.send_signal(signal.SIGINT)
    result = finish(run)
    assert (result.returncode, "Traceback" in result.stderr) == (130, False)
    assert "the same command goes on" in result.stderr
    assert not any(map(_is_running, processes))
    assert len(sweep.cells()) == 2


def test_a_killed_job_is_named(sweep):
    run = sweep.start("sleep 600")
    runner, job = sweep.wait(run)
    os.kill(job, signal.SIGKILL)
    sweep.assert_named(finish(run), r"killed while timing fq\.mul \(paper\) on cpu, batch 256")
    assert not _is_running(runner)
    assert len(sweep.cells()) == 2


def test_a_runner_crashes_in_the_middle_of_its_outputs(sweep):
    result = finish(sweep.start("kill -SEGV $PPID"))
    sweep.assert_named(result, r"the runner stopped \(Segmentation fault\)")
    assert len(sweep.cells()) == 2


def test_a_runner_hangs(sweep):
    result = finish(sweep.start("sleep 600", GAPSBENCH_TIMEOUT="3"))
    sweep.assert_named(result, "the runner hung: it was silent for 3 s")
    sweep.assert_goes_on()


def test_the_disk_fills(sweep, tmp_path):
    env = {"MOCK_FULL": str(sweep.mark), "MOCK_DISK": str(sweep.checkout.out)}
    run = sweep.start(":", mocks.library("full_disk.cpp", tmp_path / "full.so"), **env)
    sweep.assert_named(finish(run), "No space left on device")
    sweep.assert_goes_on()


def test_a_killed_worker_of_the_reference_fails_the_check():
    script = """
import os, signal
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.inputs import round_trip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
def die(*_): os.kill(os.getpid(), signal.SIGKILL)
round_trip.expected_output = die
with ReferencePool(SeededInputs(1, "fq.mul", Workload()), []) as pool: pool.outputs([0])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "a process of the reference was killed" in result.stderr


@pytest.mark.parametrize("text", ["0", "soon"])
def test_a_bad_timeout_is_refused(checkout, text):
    result = checkout.reproduce(env={"GAPSBENCH_TIMEOUT": text})
    assert (result.returncode, "GAPSBENCH_TIMEOUT must be" in result.stderr) == (2, True)
    assert not checkout.out.exists()
