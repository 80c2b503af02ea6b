"""Tests where `serve` gets its η. The CPU's kernels stand in for the GPU's."""

from types import SimpleNamespace

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.cli import serve as command
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine, toolchain
from gapsbench.service import calibration, server
from gapsbench.service.load_generator import LateServerError, LoadGenerator
from gapsbench.timing import crossing
from tests.support import target

_NAME = "sm9.sign_keygen"
_HEADING = "operation,cpu_backend,threads,eta,low,high"


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Runs the command up to its last step, and returns each server's options and operation."""
    cpu, started = target("cpu"), []
    program, runner, unit = (
        server.program(cpu),
        build.runner(cpu),
        build.unit(_NAME, HELPER_VARIANT, cpu),
    )
    config = server.ServerOptions.config

    def recording(options, operations, *keys):
        started.append((options, *operations))
        return config(options, operations, *keys)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        toolchain, "choose_target", lambda *_: (SimpleNamespace(backend="cuda"), "")
    )
    monkeypatch.setattr(server, "program", lambda _: program)
    monkeypatch.setattr(build, "runner", lambda _: runner)
    monkeypatch.setattr(build, "unit", lambda *_: unit)
    monkeypatch.setattr(server.ServerOptions, "config", recording)
    monkeypatch.setattr(command, "_exec_server", lambda *_: None)
    monkeypatch.setattr(calibration, "_POOL_ITEMS", 16)

    def run(**options):
        command.serve(op=[_NAME], **options)
        return started

    return run


def test_the_default_is_measured_with_the_servers_own_threads(serve, tmp_path, monkeypatch):
    stored = tmp_path / "results" / machine.describe().name / "eta.csv"
    stored.parent.mkdir(parents=True)
    stored.write_text(f"{_HEADING}\n{_NAME},cpu,1,6,,\n{_NAME},cpu,16,81,,\n")
    real = calibration._lone_latencies

    def latencies(generator, ports, size):
        """A real load runs once. The search then gets times that cross at 19 items."""
        assert size > 1 or min(real(generator, ports, size)) > 0
        return [size, 19.5]

    monkeypatch.setattr(calibration, "_lone_latencies", latencies)
    (on_cpu, cpu), (on_gpu, gpu), (options, served) = serve(cpu_threads=3, host="localhost")
    assert served.eta == 19
    assert (cpu.cpu_unit, cpu.gpu_unit) == (served.cpu_unit, None)
    assert (gpu.cpu_unit, gpu.gpu_unit) == (None, served.gpu_unit)
    assert on_cpu.cpu_threads == options.cpu_threads == 3
    assert {(used.host, used.port) for used in (on_cpu, on_gpu)} == {("127.0.0.1", 0)}
    assert served.base not in (cpu.base, gpu.base)


def test_the_search_ends_at_the_largest_frame(serve, monkeypatch):
    monkeypatch.setattr(crossing, "_widening", lambda _: [2**17])
    assert serve()[-1][1].eta == 0


def test_a_search_without_an_answer_says_to_give_eta(serve, monkeypatch):
    def late(*_):
        raise LateServerError(0)

    monkeypatch.setattr(LoadGenerator, "run", late)
    with pytest.raises(JobError, match=r"cannot measure eta for sm9\.sign_keygen.*Give --eta"):
        serve()


def test_a_given_number_is_not_measured(serve):
    ((_, served),) = serve(eta="7")
    assert served.eta == 7


@pytest.mark.parametrize(
    ("row", "eta", "said"),
    [("2,9", 9, ""), ("1,6", 6, "with threads = 2: taking that for 1"), (None, 20, "taking 20")],
)
def test_a_given_file_says_if_its_row_is_for_other_threads(
    row, eta, said, serve, study_file, capsys
):
    path = study_file(f"{_HEADING}\n{_NAME},cpu,{row},,\n" if row else _HEADING)
    ((_, served),) = serve(eta=str(path), cpu_threads=2)
    assert served.eta == eta
    printed = capsys.readouterr().err
    assert said in printed if said else "has no eta" not in printed


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_file_gives_the_row_with_the_nearest_thread_count(encoding, end, study_file):
    rows = [_HEADING, "a,cpu,1,8,,", "a,cpu,16,97,,", "a,mcl,12,3,,", "b,cpu,1,,,"]
    path = study_file(end.join(rows).encode(encoding))
    assert server.read_etas(path, 12) == {"a": (16, 97), "b": (1, server.CPU_ONLY_ETA)}
    assert server.read_etas(path, 2)["a"].eta == 8


@pytest.mark.parametrize("content", ["operation,eta\na,3", b"\xff\x80\x81"])
def test_another_file_is_refused(content, study_file):
    with pytest.raises(InputError, match=r"is no eta\.csv"):
        server.read_etas(study_file(content), 1)
