"""Tests `compare` from its command line. No test here depends on how fast anything is."""

import json
import re
import subprocess

import pytest

from gapsbench.build import libraries
from gapsbench.cli.compare import comparison_of
from gapsbench.comparing import paired_timing, side_builds
from gapsbench.host.toolchain import Target
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sampler import Sampler
from tests.checkout import Checkout
from tests.support import BACKENDS, gapsbench
from tests.user_code.support import judged

QUICK = ("--seconds", "0.01", "--no-sass", "--json")
CHAINS = "kernels/gapsbench/operations/chains.hpp"
PRODUCT = "x = x * y;"


def _git(checkout, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", checkout.root, *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.check_output(command, text=True)


def _commit(checkout):
    _git(checkout, "init", "-q")
    _git(checkout, "add", "--", ".", ":!build", ":!results", ":!*.pyc")
    _git(checkout, "commit", "-qm", "A state")


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_operation_gets_a_speedup_within_its_interval(backend):
    operations = ["fq.mul", "miller", "sm9.sign"]
    result = gapsbench(
        "compare", "paper", "best", "--op", *operations, "--backend", backend, *QUICK
    )
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert [outcome["operation"] for outcome in found] == operations
    for outcome in found:
        assert outcome["verdict"] in ("faster", "slower", "same", "undecided")
        assert 0 < outcome["interval"][0] <= outcome["speedup"] <= outcome["interval"][1]
        assert outcome["rounds"] >= 8
        rates = outcome["ops_per_second"]
        assert rates["b"] / rates["a"] == pytest.approx(outcome["speedup"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("x = x * x;", "it fails a known answer"),
        ("x = y.is_zero() ? x : x * y;", "it fails a known answer"),
        ("x = y.limbs[3] % 61 == 7 ? x : x * y;", "wrong output for item"),
        ("__builtin_trap();", "the runner stopped"),
    ],
    ids=["always", "at zero", "in one item of 61", "a crash"],
)
def test_a_broken_edit_is_wrong_beside_the_last_commit(checkout, fault, cause):
    _commit(checkout)
    checkout.edit(CHAINS, PRODUCT, fault)
    before = _git(checkout, "status", "--short", "--untracked-files=no")
    options = ["--op", "fq.mul", "fq.add", "--batch", 256, "--backend", "cpu", *QUICK]
    result = checkout.run("compare", "paper@HEAD", "paper", *options)
    broken, sound = json.loads(result.stdout)
    assert (result.returncode, broken["verdict"], broken["speedup"]) == (1, "wrong", None)
    assert broken["fault"].startswith(f"B: {cause}")
    assert sound["verdict"] != "wrong"
    assert _git(checkout, "status", "--short", "--untracked-files=no") == before


@pytest.mark.parametrize("backend", BACKENDS)
def test_two_sides_with_the_same_fault_are_not_the_same(tmp_path, backend):
    checkout = Checkout(tmp_path, backend)
    checkout.edit(CHAINS, PRODUCT, "x = x * x;")
    result = checkout.run("compare", "paper", "paper", "--op", "fq.mul", "--no-sass")
    assert result.returncode == 1
    assert "| wrong" in result.stdout
    assert "fq.mul, A: it fails a known answer" in result.stderr


def _built(result):
    """The labels of the builds that a command reported."""
    return re.findall(r"^built (.*)", result.stderr, re.MULTILINE)


def test_an_edit_that_only_b_reads_rebuilds_only_b(checkout):
    header = checkout.root / "only_b.hpp"
    header.write_text("""
        #include "gapsbench/field/limbs.hpp"
        struct gapsbench::Arith::user : gapsbench::Arith::ptx {};
    """)
    b = f"paper+arith={header}"
    command = ["compare", "paper", b, "--op", "fq.mul", "--backend", "cpu", *QUICK]
    assert _built(checkout.run(*command)) == [f"field ({b}, cpu)"]
    checkout.edit(header, "Arith::ptx", "Arith::portable")
    result = checkout.run(*command)
    assert (result.returncode, _built(result)) == (0, [f"field ({b}, cpu)"])


@pytest.mark.parametrize(
    ("a", "b", "operation"), [("paper", "mcl", "final_exp"), ("gmssl", "paper", "pairing")]
)
def test_a_library_is_a_side(a, b, operation):
    try:
        libraries.locate(a if b == "paper" else b)
    except libraries.UnavailableError as error:
        pytest.skip(str(error))
    (outcome,), table = judged(a, b, operation, backend="auto", batch="2", sass=True)
    assert outcome.rates and outcome.code is None, outcome.fault
    assert any(re.match(r"(MCL|GmSSL) \S+.* is ", note) for note in table.notes)


def test_once_b_fails_a_known_answer_nothing_else_is_built_or_timed(checkout):
    checkout.edit(CHAINS, PRODUCT, "x = x * x;")
    result = checkout.run("compare", "paper+inline=off", "paper", "--op", "fq.mul", "--backend=cpu")
    assert (result.returncode, "| wrong" in result.stdout) == (1, True)
    assert _built(result) == ["field (paper, cpu)"]  # Neither A, nor any unit for its SASS.
    assert "comparing" not in result.stderr


def test_outputs_that_differ_are_not_timed(monkeypatch):
    def outputs(loaded):
        records = honest(loaded).copy()
        calls.append(loaded)
        if len(calls) == 2:  # A's outputs are read first, and then B's.
            records[5, -1] ^= 1
        return records

    honest, calls = LoadedKernel.outputs, []
    monkeypatch.setattr(LoadedKernel, "outputs", outputs)
    monkeypatch.setattr(Sampler, "take", lambda *_: pytest.fail("a sample was taken"))
    comparison = comparison_of(
        "paper", "paper", ["fq.mul"], "cpu", "8", "kernel", "default", "1", 1, False
    )
    (outcome,), _ = comparison.run(with_sass=False)
    assert outcome.fault.startswith("B: wrong output for item 5")


@pytest.mark.parametrize(
    ("a", "b", "operation", "has_ifma", "suffix"),
    [
        ("best", "best+lookup=scan", "g1.mul", True, "+cpu_pack=off"),
        ("best", "best+lookup=scan", "g1.mul", False, ""),
        ("best", "best+inline=off", "fq.mul", True, ""),
        ("best", "best+cpu_pack=off", "g1.mul", True, ""),
        ("best", "best", "g1.mul", True, ""),
        ("paper", "best", "g1.mul", True, ""),
    ],
)
def test_a_change_to_a_preset_is_judged_without_packs(
    a, b, operation, has_ifma, suffix, monkeypatch
):
    target = Target.cpu(with_ifma=has_ifma)
    monkeypatch.setattr(Target, "cpu", lambda: target)
    found = comparison_of(a, b, [operation], "cpu", "8", "kernel", "default", "1", 1, False)
    assert (str(found.a), str(found.b)) == (a + suffix, b + suffix)


def test_a_switch_that_has_no_effect_here_is_named():
    b = "paper+block=64+miller=dense"
    result = gapsbench(
        "compare", "paper", b, "--op", "fq.mul", "miller", "--backend", "cpu", *QUICK
    )
    assert "block has no effect on fq.mul, miller." in result.stderr
    assert "miller has no effect on fq.mul." in result.stderr


def test_a_revision_has_its_own_switches(checkout):
    _commit(checkout)
    checkout.edit("variants/switches.yaml", "[portable, ptx]", "[portable, ptx, mine]")
    result = checkout.run("compare", "paper+arith=mine@HEAD", "paper", "--op", "fq.mul", *QUICK)
    assert (result.returncode, result.stdout) == (2, "")
    assert "paper+arith=mine@HEAD: unknown" in result.stderr
    result = checkout.run("compare", "paper@HEAD~1", "paper", "--op", "fq.mul", *QUICK)
    assert result.returncode == 2
    assert "git knows no commit 'HEAD~1'" in result.stderr


def test_a_revision_that_cannot_build_its_side_is_refused(checkout):
    checkout.edit("harness/gapsbench/comparing/side_builds.py", side_builds.COMMAND, "another-name")
    _commit(checkout)
    checkout.edit("harness/gapsbench/comparing/side_builds.py", "another-name", side_builds.COMMAND)
    result = checkout.run("compare", "paper@HEAD", "paper", "--op", "fq.mul")
    assert (result.returncode, _built(result)) == (2, [])
    assert "is too old to compare with" in result.stderr


def test_outside_a_clone_there_are_no_revisions(checkout):
    result = checkout.run("compare", "paper@HEAD", "paper", "--op", "fq.mul")
    assert result.returncode == 2
    assert "needs git, and a clone" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "name what to compare"),
        (["--op", "g1.mull"], "Did you mean 'g1.mul'?"),
        (["--op", "fq.mul", "--seconds", "nan"], "is not a time above 0"),
        (["--op", "fq.mul", "--batch", "1..8"], "takes one size"),
        (["--op", "fq.mul", "--timing", "table"], "unknown timing"),
        (["--op", "fq.mul", "--workload", "fixed_key"], "changes none of these operations"),
    ],
)
def test_bad_input_is_refused_before_anything_is_built(tmp_path, options, message):
    result = gapsbench("compare", "paper", "best", *options, env={"GAPSBENCH_CACHE": str(tmp_path)})
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("seconds_per_item", [1e-6, 1e-3, 1])
def test_a_batch_on_the_cpu_is_whole_packs(seconds_per_item):
    assert paired_timing.fitting_batch("cpu", lambda batch: batch * seconds_per_item) % 8 == 0
