"""Tests whole kernels that are right: sources and libraries, with flags, tables and macros."""

import json
import os
import subprocess

import pytest

from gapsbench.build import starters
from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.variant import Variant, split_revision
from gapsbench.checks.compute import agrees, build_kernels, compute
from gapsbench.cli import tune
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.host import toolchain
from tests.known_answers import published_cases
from tests.support import BACKENDS, gapsbench, needs_gpu, needs_sass_tools, target
from tests.user_code.support import FAULTY_SUM, SUFFIXES, faulty_sum, judged, shared_file

# The kernel computes in buffers of its own, and needs a header that only its flags lead to.
CONVERTING = """\
// gapsbench flags: -I "$SUM_FOLDER" -DWANTED=7
// gapsbench switch REPEATS: 40 1
#include <vector>
#include "gapsbench/whole_kernel.h"
#define gapsbench_compute sum
#include "faulty_sum.cpp"
#undef gapsbench_compute
/*
GAPSBENCH_KERNEL("fq.add")
*/
static_assert(WANTED == 7);
static std::vector<char> in, out;
extern "C" size_t gapsbench_setup(const gapsbench_batch*) { return 5000; }
extern "C" void gapsbench_convert_inputs(const gapsbench_batch* b) {
  in.assign((const char*)b->inputs, (const char*)b->inputs + 64 * b->count);
  out.resize(32 * b->count);
}
extern "C" void gapsbench_compute(const gapsbench_batch* b) {
  gapsbench_batch own = *b;
  own.inputs = in.data(), own.outputs = out.data();
  for (int i = 0; i < REPEATS; ++i) sum(&own);
}
extern "C" void gapsbench_convert_outputs(const gapsbench_batch* b) {
  std::memcpy(b->outputs, out.data(), out.size());
}
"""


@pytest.fixture
def converting(monkeypatch):
    monkeypatch.setenv("SUM_FOLDER", str(FAULTY_SUM.parent))
    return shared_file("converting.cpp", CONVERTING)


def _started(what, name):
    ((_, text),) = starters.starter(what, paths.cache() / name).files.items()
    return shared_file(name, text)


def test_conversions_outside_the_time_are_reported(converting):
    (outcome,), table = judged("paper", f"{converting}+REPEATS=1")
    assert outcome.as_json()["untimed_work"] == {"a": [], "b": ["conversions"]}
    assert any("B leaves out work" in note and "converts" in note for note in table.notes)
    (outcome,), _ = judged("paper", f"{converting}+REPEATS=1", timing="end_to_end")
    assert outcome.rates and outcome.untimed_work == ([], [])


@pytest.mark.exhaustive
def test_tune_varies_a_kernels_own_switches(converting, capsys):
    tune.tune(str(converting), batch="64")
    assert f"use the variant {converting}+REPEATS=1" in capsys.readouterr().err


def test_a_library_that_the_user_built_is_judged_and_may_fail_the_users_ci(tmp_path):
    assert gapsbench("new", "interface", tmp_path / "gapsbench" / "whole_kernel.h").returncode == 0
    compiler = [toolchain.require("c++").path, "-std=c++17", "-shared", "-fPIC", "-I", tmp_path]
    subprocess.run([*compiler, FAULTY_SUM, "-o", tmp_path / "sum.so"], check=True)
    options = ["--batch", "64", "--seconds", "0.01", "--json", "--fail-if", "faster,slower"]
    result = gapsbench("compare", "paper", "sum.so", *options, cwd=tmp_path)
    assert json.loads(result.stdout)[0]["verdict"] == "faster"  # It takes 13 steps for 4,096 links.
    assert result.returncode == 1 and "fq.add is faster, and --fail-if" in result.stderr

    content = (tmp_path / "sum.so").read_bytes()
    (tmp_path / "later.so").write_bytes(content.replace(b"whole kernel 1", b"whole kernel 2"))
    with pytest.raises(InputError, match=r"built for version 2 of .* has version 1"):
        Variant.parse(str(tmp_path / "later.so"))


_IN_CI = ("g1.mul", "sm9.sign")
_WRITABLE = [
    name
    for name, op in catalog.public_operations().items()
    if not op.plain_twin and name in catalog.entries()
]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=() if n in _IN_CI else pytest.mark.exhaustive) for n in _WRITABLE],
)
def test_the_file_that_new_writes_for_an_operation_is_right(name, backend):
    file = _started(name, f"{name}{SUFFIXES[backend]}")
    (outcome,), _ = judged(
        "paper", file, backend=backend, batch="300" if backend == "cuda" else "3"
    )
    assert outcome.rates, outcome.fault
    draws = "nonce" in catalog.operations()[name].input.values()
    assert outcome.untimed_work[1] == (["nonces"] if draws else [])


def test_a_kernel_is_given_the_nonces_that_ours_draw():
    """The master key that `sm9.enc_setup` returns is its nonce."""
    text = (
        _started("sm9.enc_setup", "setup.cpp")
        .read_text()
        .replace(
            "{ BuiltIn::compute(*batch); }",
            """{
          BuiltIn::compute(*batch);
          for (size_t i = 0; i < batch->count; ++i) {
            char* key = (char*)batch->outputs + i * batch->output_bytes;
            std::memcpy(key, batch->nonces + 32 * i, 32);
          }
        }""",
        )
    )
    assert "batch->nonces + 32 * i, 32" in text
    (outcome,), _ = judged("paper", shared_file("nonces.cpp", text), batch="5")
    assert outcome.rates, outcome.fault


def test_compute_runs_a_whole_kernel_on_the_valid_cases(load_cases):
    entries = [case for case in published_cases() if case["operation"] == "g1.mul"]
    assert {"status": "invalid"} in [case["output"] for case in entries]
    cases, variant = load_cases(entries), Variant.parse(str(_started("g1.mul", "g1.mul.cpp")))
    build_kernels(cases, variant, target("cpu"))
    assert all(map(agrees, cases, compute(cases, variant, target("cpu"))))


@needs_sass_tools
def test_sass_reads_a_whole_kernel_and_any_binary_alike(tmp_path):
    def rows(*words):
        result = gapsbench("sass", *words, "--json", "--arch", "90")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    (whole,) = rows(faulty_sum("cuda"))
    assert (whole["operation"], whole["field_operations"]) == ("fq.add", None)
    nvcc = [
        toolchain.require("nvcc").path,
        "-std=c++20",
        "-O3",
        "-arch=sm_90",
        f"-I{paths.KERNELS}",
    ]
    subprocess.run([*nvcc, "-c", faulty_sum("cuda"), "-o", tmp_path / "sum.o"], check=True)
    (other,) = rows(tmp_path / "sum.o")
    assert other["operation"].endswith("compute_items") and other["spill_bytes"] is None
    assert all(other[key] == whole[key] > 0 for key in ("instructions", "registers"))
    result = gapsbench("sass", "/bin/true")
    assert result.returncode == 2 and "has no machine code for a GPU" in result.stderr


@needs_gpu
@pytest.mark.alone_on_card
def test_a_study_has_a_whole_kernels_counters_on_cuda(tmp_path):
    if why := toolchain.why_missing("ncu"):
        pytest.skip(why)
    result = gapsbench("profile", faulty_sum("cuda"), "--batch", "2^12", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    assert "Executed" in result.stdout or "There are no counters" in result.stdout
    assert "its share, are unknown" in result.stdout


def test_a_path_keeps_its_plus_signs_and_at_signs():
    file = faulty_sum("cpu")
    assert split_revision(f"{file}@HEAD~1") == (str(file), "HEAD~1")
    assert split_revision("best@origin/main") == ("best", "origin/main")
    assert Variant.parse(str(file)).whole_kernel.operations == ["fq.add"]


def test_flags_are_read_as_people_save_them(tmp_path):
    text = "\ufeff// gapsbench flags: -Iinc -I ../other -DA='b c'\r\n"
    text += "  //gapsbench link: -lm lib/x.a\r\n"
    (file := tmp_path / "mine.cu").write_text(text, newline="")
    expected = [f"-I{tmp_path}/inc", "-I", os.path.normpath(tmp_path / "../other"), "-DA=b c"]
    assert user_code.flags_of(str(file)) == expected
    assert user_code.flags_of(str(file), "link") == ["-lm", f"{tmp_path}/lib/x.a"]


@pytest.mark.parametrize(
    ("b", "options", "message"),
    [
        ("./absent.cu", {}, "absent.cu: No such file"),
        ("./plain.cpp", {}, "does not say what it computes"),
        ("./mine.cpp", {"op": "g1.mul"}, "declares fq.add, and not g1.mul"),
        ("./mine.cpp", {"backend": "cuda"}, "runs on the back end cpu"),
        ("./mine.cpp+BLOCK=64", {}, "declares no switch 'BLOCK'"),
        ("./mine.hpp", {}, "a header is a part"),
        ("./mine.rs", {}, "is no whole kernel"),
        ("best+block=./mine.hpp", {}, "block picks no algorithm"),
        ("best+fq2_mul=./absent.hpp", {}, "absent.hpp: No such file"),
    ],
)
def test_a_wrong_path_is_refused_with_its_cause(b, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.cpp").write_text(FAULTY_SUM.read_text())
    for name in ("plain.cpp", "mine.hpp"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        judged("paper", b, options.get("op", "fq.add"), backend=options.get("backend", "cpu"))
