"""Every value of every switch, in every family that reads it, against the known answers."""

import json
import os
import shlex
import shutil
import subprocess
from itertools import dropwhile, product

import pytest

from gapsbench.build import build
from gapsbench.build.switch_header import switch_header
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import compute
from gapsbench.common import paths
from gapsbench.host import toolchain
from gapsbench.machine_code import disassembly, listing, symbols
from tests.known_answers import family_cases, published_cases
from tests.support import (
    FAMILIES,
    covering_variants,
    full_compiler,
    gapsbench,
    needs_gpu,
    needs_nvcc,
    target,
)

TEAMED = ("gt", "pairing", "pairing_fixed", "verify", "receive", "exchange")

UNFUSED = "gecc+fusion=off+recompute=off+layout=rows+batch_inverse=thread"

# Code that only a pair of switches reaches.
PAIRS = {
    "field": ["paper+arith=portable", "paper+unroll=off", "paper+unroll=off+cpu_limbs=32"],
    "g1_fixed": ["paper+fixed_digits=signed+fixed_window=12"],
    "gt_fixed": ["xie", "xie+fixed_window=12"],
    "ec_field": ["gecc+cpu_limbs=32", "best+reduction=factored+cpu_limbs=32"],
    **dict.fromkeys(["ec_mul", "ec_fixed"], ("gecc", "guess", UNFUSED)),
    "ec_sign": ["gecc", "guess", "best+reduction=factored+cpu_limbs=32+inline=add+fixed_window=8"],
    "ec_verify": ["gecc", "guess", "jacobian_naf+fixed_point=batch_affine"],
    "sm4": ["li", "best+unroll=off+t_tables=2"],
    # On a GPU, so few cases would otherwise reach only the teams of `best`.
    **dict.fromkeys(TEAMED, ("best+team=never", "best+team=always")),
}

# Unless --exhaustive is given, the switches that every family reads are tested in these.
REPRESENTATIVES = ("field", "g2")

# And only in these is `best` fully optimized on the CPU, or more than parsed by nvcc.
FULLY_COMPILED = ("field", "ec_field", "g1", "pairing_fixed", "sm4")


def _combinations(backend):
    """Family, variant, and whether only --exhaustive tests it."""
    for family in FAMILIES:
        named = {k: s for k, s in catalog.switches().items() if s.applies(family, backend)}
        own = covering_variants(family, backend, [k for k, s in named.items() if s.families])
        common = covering_variants(family, backend, [k for k, s in named.items() if not s.families])
        yield from ((family, v, False) for v in [Variant("paper"), Variant("best"), *own])
        yield from ((family, v, family not in REPRESENTATIVES) for v in common)
        if family in catalog.families() and not family.startswith("ec_"):
            yield from ((family, Variant(preset), True) for preset in ("xie", "xie_plain"))
        yield from ((family, Variant.parse(text), False) for text in PAIRS.get(family, []))


def _parameters(backend):
    return [
        pytest.param(
            *(backend, family, variant),
            marks=[needs_gpu] * (backend == "cuda") + [pytest.mark.exhaustive] * rare,
            id=f"{backend}-{family}-{variant}",
        )
        for family, variant, rare in _combinations(backend)
    ]


def _assert_answers(entries, load_cases, variant, backend):
    operations = catalog.operations()
    keyed = [e for e in entries if "fixed_key" in operations[e["operation"]].workloads]
    for some, fixed_key in [(entries, False)] + [(keyed, True)] * bool(keyed):
        outputs = compute(load_cases(some), variant, target(backend), fixed_key)
        assert outputs == [entry["output"] for entry in some]


@pytest.mark.parametrize(("backend", "family", "variant"), _parameters("cpu") + _parameters("cuda"))
def test_known_answers(backend, family, variant, load_cases):
    assert family_cases(family)
    _assert_answers(family_cases(family), load_cases, variant, backend)


@pytest.mark.parametrize("family", FULLY_COMPILED)
def test_known_answers_with_full_optimization(family, load_cases):
    entries, full = family_cases(family), target("cpu").model_copy(update={"cxx": full_compiler()})
    outputs = compute(load_cases(entries), Variant("best"), full)
    assert outputs == [entry["output"] for entry in entries]


@pytest.mark.parametrize(
    ("backend", "family", "variant"),
    [p for p in _parameters("cpu") + _parameters("cuda") if "pairing" in p.values[1]],
)
def test_the_halves_make_the_pairing(backend, family, variant, load_cases):
    pairings = [case for case in published_cases() if case["operation"] == "pairing"]
    miller = family.replace("pairing", "miller")
    loops = load_cases([{"operation": miller, "input": case["input"]} for case in pairings])
    values = compute(loops, variant, target(backend))
    entries = [
        {"operation": "final_exp", "input": value, "output": case["output"]}
        for value, case in zip(values, pairings, strict=True)
    ]
    _assert_answers(
        entries, load_cases, variant if family == "pairing" else Variant("best"), backend
    )


def _cuda_unit(family, variant):
    operation = next(name for name, op in catalog.operations().items() if op.family == family)
    unit = build.unit(operation, variant, target("cuda"))
    unit.run()
    return unit.path


_FOR_NVCC = [(f, v) for f, v, _ in _combinations("cuda") if f == "field" or v == Variant("best")]


def _is_fully_compiled(family, variant):
    return family in FULLY_COMPILED and len(variant.changes) <= 1


@needs_nvcc
@pytest.mark.parametrize(
    ("family", "variant"),
    [
        pytest.param(*pair, marks=[pytest.mark.exhaustive] * (not _is_fully_compiled(*pair)))
        for pair in _FOR_NVCC
    ],
    ids=str,
)
def test_cuda_compiles_without_warnings(family, variant):
    log = _cuda_unit(family, variant).with_name("build.log").read_text()
    assert "registers" in log
    assert "warning" not in log


@needs_nvcc
@pytest.mark.parametrize(
    ("family", "variant"), [pair for pair in _FOR_NVCC if not _is_fully_compiled(*pair)], ids=str
)
def test_nvcc_parses_device_code_without_warnings(family, variant, tmp_path):
    (tmp_path / "switches.hpp").write_text(switch_header(variant.settings(family, "cuda")))
    command = [toolchain.require("nvcc").path, "-ccbin", full_compiler().path]
    command += ["-x=cu", "-std=c++20", "-arch=sm_90", "--expt-relaxed-constexpr"]
    command += [f"-I{folder}" for folder in (paths.NATIVE, paths.KERNELS, tmp_path)]
    command += ["--ptx", "--fdevice-syntax-only", "-o", tmp_path / "unit.ptx"]
    source = paths.NATIVE / "units" / "families" / f"{family}.cpp"
    result = subprocess.run([*command, source], capture_output=True, text=True)
    if "Unknown option" in result.stderr:
        pytest.skip("this nvcc cannot stop after parsing; --exhaustive compiles it")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(bool(toolchain.why_missing(*disassembly.TOOLS)), reason="no tools for SASS")
@pytest.mark.parametrize(
    "family",
    [
        "pairing_fixed",
        *(pytest.param(name, marks=pytest.mark.exhaustive) for name in ("pairing", "receive")),
    ],
)
def test_no_lane_waits_for_one_that_has_returned(family):
    sections = listing.sections(disassembly.unit_listing(_cuda_unit(family, Variant("best"))))
    assert sections
    for kernel, section in sections.items():
        for routine in listing.routines(kernel, section).values():
            later = dropwhile(lambda i: not (i.base == "RET" and i.guard), routine.instructions)
            waits = [i for i in later if i.opcode == "WARPSYNC.ALL" or i.base == "BAR"]
            assert not waits, symbols.short_name(routine.symbol)


@needs_gpu
@pytest.mark.parametrize(
    ("family", "text"),
    [*product(FAMILIES, ["paper", "best"]), *product(TEAMED, ["best+team=never"])],
)
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_compute_sanitizer_is_clean_on_cuda(tool, family, text, load_cases, tmp_path, monkeypatch):
    folders = [os.path.dirname(toolchain.require("nvcc").path), os.environ["PATH"]]
    sanitizer = shutil.which("compute-sanitizer", path=os.pathsep.join(folders))
    if not sanitizer:
        pytest.skip("compute-sanitizer is not installed")
    log = str(tmp_path / "sanitizer-%p.log")
    options = [f"--tool={tool}", "--error-exitcode=9", "--require-cuda-init=no"]
    options += ["--leak-check=full"] * (tool == "memcheck")
    monkeypatch.setenv("GAPSBENCH_LAUNCHER", shlex.join([sanitizer, *options, "--log-file", log]))
    entries = family_cases(family)
    _assert_answers(entries * (1 + 300 // len(entries)), load_cases, Variant.parse(text), "cuda")
    reports = [path.read_text() for path in tmp_path.glob("sanitizer-*.log")]
    clean = "ERROR SUMMARY: 0 errors" if tool == "memcheck" else "(0 errors, 0 warnings)"
    assert any(clean in report for report in reports), reports


@needs_gpu
def test_a_million_pairings_agree_on_cuda():
    options = ["--op", "pairing", "--batch", "2^20", "--seconds", "0.01", "--no-sass", "--json"]
    result = gapsbench("compare", "paper", "best", "--backend", "cuda", *options)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)[0]["batch"] == 2**20
