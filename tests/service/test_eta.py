"""Tests where `serve` gets its η."""

from types import SimpleNamespace

import pytest

from gapsbench.build import build
from gapsbench.cli import serve as command
from gapsbench.common.errors import InputError
from gapsbench.host import machine, toolchain
from gapsbench.service import server
from tests.support import target

_NAME = "sm9.sign_keygen"
_HEADING = "operation,cpu_backend,threads,eta,low,high"


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Runs the command as if there were a GPU, builds nothing, and returns the operation's η."""
    cpu, served = target("cpu"), []
    program = server.program(cpu)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        toolchain, "choose_target", lambda *_: (SimpleNamespace(backend="cuda"), "")
    )
    monkeypatch.setattr(server, "program", lambda _: program)
    monkeypatch.setattr(build, "unit", lambda *_: program)
    monkeypatch.setattr(build, "run_shown", lambda _: None)
    monkeypatch.setattr(server.ServerOptions, "config", lambda _, ours, __: served.extend(ours))
    monkeypatch.setattr(command, "_exec_server", lambda *_: None)

    def run(**options):
        command.serve(op=[_NAME], **options)
        return served[0].eta

    return run


def test_by_default_no_eta_is_fixed_even_if_one_is_stored(serve, tmp_path):
    stored = tmp_path / "results" / machine.describe().name / "eta.csv"
    stored.parent.mkdir(parents=True)
    stored.write_text(f"{_HEADING}\n{_NAME},cpu,1,6,,\n")
    assert serve() is None


@pytest.mark.parametrize(("options", "eta"), [({"eta": "7"}, 7), ({"policy": "paper"}, 20)])
def test_a_number_or_a_policy_fixes_eta(options, eta, serve):
    assert serve(**options) == eta


@pytest.mark.parametrize(
    ("row", "eta", "said"),
    [("2,9", 9, ""), ("1,6", 6, "with threads = 2: taking that for 1"), (None, 20, "taking 20")],
)
def test_a_given_file_says_if_its_row_is_for_other_threads(
    row, eta, said, serve, study_file, capsys
):
    path = study_file(f"{_HEADING}\n{_NAME},cpu,{row},,\n" if row else _HEADING)
    assert serve(eta=str(path), cpu_threads=2) == eta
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
