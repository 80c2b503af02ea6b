"""Plants each kind of fault in a whole kernel, which must get its verdict and no time."""

import pytest

from gapsbench.checks.known_answers import edge_case_answers
from gapsbench.common.errors import JobError
from tests.support import BACKENDS, gapsbench, needs_gpu
from tests.user_code.support import SUFFIXES, faulty_sum, judged, shared_file

FAULTS = {
    "crash": ("crash", "the runner"),
    "hang": ("hang", "was silent for {seconds} s"),
    "overrun": ("overrun", "wrote past its outputs"),
    "underrun": ("overrun", "wrote before its outputs"),
    "skip": ("skipped items", "no output for item 40"),
    "wrong": ("wrong output", "input 'b': "),
    "once wrong": ("wrong output", "differ from run to run"),
    "stale": ("stale outputs", "an earlier run's outputs"),
}
ON_A_GPU = {
    "other stream": ("other stream", "went on after"),
    "bad launch": ("crash", "it failed with: invalid"),
}
SECONDS_UNTIL_HUNG = {"cpu": "3", "cuda": "10"}  # A card can take seconds to make a context.


def _outcome(backend, fault, monkeypatch, **options):
    monkeypatch.setenv("FAULT", fault)
    seconds = SECONDS_UNTIL_HUNG[backend] if fault == "hang" else "300"
    monkeypatch.setenv("GAPSBENCH_TIMEOUT", seconds)
    batch = "2^16" if backend == "cuda" else "64"
    (outcome,), _ = judged("paper", faulty_sum(backend), backend=backend, batch=batch, **options)
    return outcome


def _marks_on_cuda(fault):
    """The hang's test runs alone, since on a busy card a sound runner can time out too."""
    return [needs_gpu, pytest.mark.alone_on_card] if fault == "hang" else [needs_gpu]


@pytest.mark.parametrize(
    ("backend", "fault"),
    [
        *(("cpu", fault) for fault in FAULTS),
        *(pytest.param("cuda", fault, marks=_marks_on_cuda(fault)) for fault in FAULTS | ON_A_GPU),
    ],
)
def test_a_fault_gets_its_verdict_and_no_time(backend, fault, monkeypatch):
    outcome, (cause, words) = _outcome(backend, fault, monkeypatch), (FAULTS | ON_A_GPU)[fault]
    assert (outcome.verdict, outcome.cause, outcome.rates) == ("wrong", cause, None)
    assert outcome.fault.startswith("B: ")
    assert words.format(seconds=SECONDS_UNTIL_HUNG[backend]) in outcome.fault


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("timing", ["kernel", "end_to_end"])
def test_without_a_fault_it_is_timed_and_may_print(backend, timing, monkeypatch, capsys):
    assert _outcome(backend, "none", monkeypatch, timing=timing).rates
    assert "The kernel printed:\na small batch" in capsys.readouterr().err


@pytest.mark.parametrize("backend", [pytest.param("cuda", marks=needs_gpu)])
def test_work_on_the_default_stream_is_timed_in_full(backend, monkeypatch):
    assert _outcome(backend, "default stream", monkeypatch).rates


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_compilers_message_names_the_users_line(backend):
    text = '#include "gapsbench/whole_kernel.h"\nGAPSBENCH_KERNEL("fq.add")\n\nint x = missing;\n'
    file = shared_file(f"broken{SUFFIXES[backend]}", text)
    with pytest.raises(JobError, match=r"broken\.c\w+[:(]4\b.*missing"):
        judged("paper", file, backend=backend)


def test_a_kernel_without_its_function_does_not_build():
    text = '#include "gapsbench/whole_kernel.h"\nGAPSBENCH_KERNEL("fq.add")\n'
    file = shared_file("misspelt.cpp", f"{text}void gapsbench_compute(gapsbench_batch*) {{}}")
    with pytest.raises(JobError, match='it must define `extern "C" void gapsbench_compute'):
        judged("paper", file)


def test_the_known_answers_of_sm3_have_every_length_of_the_last_block():
    lengths = {len(values["message"]) % 64 for _, values, _ in edge_case_answers("sm3.hash")}
    assert lengths == set(range(64))


@pytest.mark.exhaustive
def test_a_study_that_meets_a_fault_leaves_what_is_stored(study_file, tmp_path):
    (tmp_path / "mine.cpp").symlink_to(faulty_sum("cpu"))
    keys = "operations: fq.add\nvariants: [paper, mine.cpp]\nrepetitions: 2\nbatch: "
    command = ["reproduce", study_file(f"{keys}1"), "--backend", "cpu", "--out", tmp_path / "out"]
    result = gapsbench(*command)
    assert result.returncode == 0, result.stderr
    assert "The SHA-256 of" in next(tmp_path.glob("out/*/*/mine.md")).read_text()
    (results,) = (tmp_path / "out" / "results").iterdir()
    kept = [results / "summary.csv", *results.glob("studies/*"), *tmp_path.glob("out/*/*/mine.md")]
    before = [file.read_bytes() for file in kept]

    study_file(f"{keys}[1, 64]")
    result = gapsbench(*command, env={"FAULT": "overrun"})
    assert result.returncode == 1
    assert "mine.cpp) on cpu is wrong (overrun): it wrote past its outputs" in result.stderr
    assert [file.read_bytes() for file in kept] == before

    (tmp_path / "mine.cpp").unlink()
    result = gapsbench("render", results, "--out", tmp_path / "again")
    assert result.returncode == 0, result.stderr
    assert next(tmp_path.glob("again/**/mine.md")).read_bytes() == before[-1]
