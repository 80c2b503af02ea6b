"""Tests every value of every switch, in each family that reads it, on the known answers."""

import json
import subprocess
from collections.abc import Iterator

import pytest

from gapsbench.build.family_source import family_source
from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.host import toolchain
from tests.kernel_outputs import kernel_outputs
from tests.known_answers import assert_answers, family_cases, published_cases
from tests.sanitizers import sanitized_cpu
from tests.support import (
    FAMILIES,
    FAMILIES_WITH_SECRETS,
    FAMILIES_WITH_TEAMS,
    built_unit,
    covering_variants,
    full_compiler,
    gapsbench,
    needs_gpu,
    needs_nvcc,
    target,
    with_small_tables,
)

WITHOUT_TEAMS = "best+team=never"
IN_EITHER_TEAM = [f"best+team=always+warp_team={value}" for value in ("never", "always")]
UNFUSED = "gecc+fusion=off+recompute=off+layout=rows+batch_inverse=thread"

# Variants for code that only a combination of switches reaches.
FURTHER_VARIANTS = {
    "field": ["paper+arith=portable", "paper+unroll=off", "paper+unroll=off+cpu_limbs=32"],
    "point": ["paper+unroll=off"],
    "g1_fixed": ["paper+fixed_digits=signed+fixed_window=12"],
    "gt_fixed": ["xie", "xie+fixed_window=12"],
    "ec_field": ["gecc+cpu_limbs=32", "best+reduction=factored+cpu_limbs=32"],
    **dict.fromkeys(["ec_mul", "ec_fixed"], ("gecc", "guess", UNFUSED)),
    "ec_sign": ["gecc", "guess", "best+reduction=factored+cpu_limbs=32+inline=add+fixed_window=8"],
    "ec_verify": [
        "gecc",
        "guess",
        "jacobian_naf+fixed_point=batch_affine",
        "jacobian_naf+naf_lanes=4",
    ],
    "sm4": ["li", "best+unroll=off+t_tables=2"],
    # On a GPU, so few cases would otherwise reach only the warp teams of `best`.
    **dict.fromkeys(FAMILIES_WITH_TEAMS, (WITHOUT_TEAMS, "best+team=always+warp_team=never")),
    **dict.fromkeys(["gt", "pairing"], (WITHOUT_TEAMS, *IN_EITHER_TEAM)),
}

# The lists of variants here cover these switches. A change of `paper` would not reach their code on
# SM9's curve and a CPU. test_packs.py covers `cpu_pack`.
NAMED_IN_VARIANTS = ("montgomery_order", "warp_team", "cpu_pack")

# Unless --exhaustive is given, the switches that every family reads are tested in these.
REPRESENTATIVES = ("field", "g2")

# Unless --exhaustive is given, only these are fully optimized by g++ and compiled by nvcc.
FULLY_COMPILED = ("field", "ec_field", "g1", "pairing_fixed", "sm4")

# Unless --exhaustive is given, these run on SM9's curve only sanitized, or in teams.
MOSTLY_ON_OTHER_CURVES = ("membership", "pairing_check")

# Unless --exhaustive is given, the CPU tests `best` on the other pairing curves in just these
# families. Each family has at least one of the curves.
FAMILIES_ON_OTHER_CURVES = {
    "bn254": ("g1", "g2", "pairing", "tower", "gt", "g2_fixed", "pairing_fixed", "pairing_check"),
    "bls12_381": (
        "g1",
        "g2",
        "pairing",
        "field",
        "point",
        "g1_fixed",
        "gt_fixed",
        *MOSTLY_ON_OTHER_CURVES,
    ),
}
# These run a GPU's carry chains on 12 limbs, and its lazy sums and teams with the largest xi.
VARIANTS_ON_OTHER_CURVES = {
    "bls12_381.field": ["paper+cpu_limbs=32", "best+cpu_limbs=32"],
    "bn254.pairing": ["best+cpu_mul=mulx+sparse_mul=sums+team=always"],
}
PARSED_ON_OTHER_CURVES = ("bls12_381.pairing",)  # By nvcc.


def _repeats_a_further_variant(variant):
    changes = dict(variant.changes)
    return "naf_lanes" in changes or changes.get("recompute") == "on"


def _combinations(backend):
    """Yields a family, a variant, and whether only --exhaustive tests the two."""
    for family in FAMILIES:
        switches = {
            k: s
            for k, s in catalog.switches().items()
            if s.applies(family, backend) and k not in NAMED_IN_VARIANTS
        }
        of_the_family = covering_variants(
            family, backend, tuple(k for k, s in switches.items() if s.families)
        )
        of_all_families = covering_variants(
            family, backend, tuple(k for k, s in switches.items() if not s.families)
        )
        yield from ((family, v, False) for v in [Variant("paper"), Variant("best")])
        yield from ((family, v, _repeats_a_further_variant(v)) for v in of_the_family)
        if family in FAMILIES_WITH_SECRETS:
            yield family, Variant("hardened"), False
        yield from ((family, v, family not in REPRESENTATIVES) for v in of_all_families)
        if family in catalog.families() and not family.startswith("ec_"):
            yield from ((family, Variant(preset), True) for preset in ("xie", "xie_plain"))
        yield from (
            (family, Variant.parse(text), False) for text in FURTHER_VARIANTS.get(family, [])
        )


def _combinations_on_other_curves(backend):
    """As `_combinations`, for the families that every pairing curve has."""
    per_curve = {entry.family for entry in catalog.entries().values() if entry.per_curve}
    for curve in (name for name in curves() if name != catalog.DEFAULT_CURVE):
        for family, variant, _ in _combinations(backend):
            if family in per_curve:
                is_chosen = backend == "cuda" or family in FAMILIES_ON_OTHER_CURVES.get(curve, ())
                yield f"{curve}.{family}", variant, not (is_chosen and variant == Variant("best"))
    for family, texts in VARIANTS_ON_OTHER_CURVES.items():
        yield from ((family, Variant.parse(text), False) for text in texts)


def _parameter(runs_on, family, variant, is_exhaustive):
    marks = [pytest.mark.exhaustive] if is_exhaustive else []
    if runs_on == "cuda":
        marks.append(needs_gpu)
    return pytest.param(runs_on, family, variant, marks=marks, id=f"{runs_on}-{family}-{variant}")


def _on_the_cpu(family: str, variant: Variant) -> Iterator[tuple[str, Variant, bool]]:
    """Yields each way in which the CPU tests a variant, and whether only --exhaustive does so.

    `paper` and its changes have every value of every switch between them, so they are the ones
    that run sanitized. Only --exhaustive also runs a plain build that no other test needs, and
    fills tables of 16-bit windows in other groups than G1.
    """
    settings = variant.settings(family, "cpu")
    window = settings.get("fixed_window", 0)
    is_of_tables = catalog.switches()["fixed_window"].applies(family, "cpu")
    if variant.preset == "paper":
        # Sanitized code takes minutes to fill a table of more than 8 bits.
        is_slow = window > (8 if is_of_tables else 4)
        yield "sanitized", with_small_tables(variant) if is_slow else variant, False
    if family in MOSTLY_ON_OTHER_CURVES:
        yield "cpu", variant, ("team", "always") not in variant.changes
    elif variant.preset == "paper":
        needs_own_build = window > 8 and (window < 16 or family == "g1_fixed")
        yield "cpu", variant, bool(variant.changes) and not needs_own_build
    elif window > 8 and not is_of_tables and variant != Variant("best"):
        yield from (("cpu", variant, True), ("cpu", with_small_tables(variant), False))
    else:
        yield "cpu", variant, False


def _parameters():
    """Yields each combination for the CPU, for the CPU with ASan and UBSan, and for the GPU."""
    for family, variant, is_exhaustive in _combinations("cpu"):
        if str(variant) != WITHOUT_TEAMS:  # On a CPU, that variant is `best`.
            for runs_on, tested, is_slow in _on_the_cpu(family, variant):
                yield _parameter(runs_on, family, tested, is_exhaustive or is_slow)
    for combination in _combinations("cuda"):
        yield _parameter("cuda", *combination)
    for backend in toolchain.BACKENDS:
        yield from (_parameter(backend, *found) for found in _combinations_on_other_curves(backend))


PARAMETERS = list(_parameters())


def _target(runs_on):
    return sanitized_cpu() if runs_on == "sanitized" else target(runs_on)


@pytest.mark.parametrize(("runs_on", "family", "variant"), PARAMETERS)
def test_known_answers(runs_on, family, variant, load_cases):
    assert_answers(family_cases(family), load_cases, variant, _target(runs_on))


@pytest.mark.parametrize("family", FULLY_COMPILED)
def test_known_answers_with_full_optimization(family, load_cases):
    entries, full = family_cases(family), target("cpu").model_copy(update={"cxx": full_compiler()})
    outputs = kernel_outputs(load_cases(entries), Variant("best"), full)
    assert outputs == [entry["output"] for entry in entries]


@pytest.mark.parametrize(
    ("runs_on", "family", "variant"),
    [p for p in PARAMETERS if catalog.split_family(p.values[1])[0] in ("pairing", "pairing_fixed")],
)
def test_the_miller_loop_and_the_final_exponentiation_make_the_pairing(
    runs_on, family, variant, load_cases
):
    whole = family.removesuffix("_fixed")
    pairings = [case for case in published_cases() if case["operation"] == whole]
    miller = family.replace("pairing", "miller")
    loops = load_cases([{"operation": miller, "input": case["input"]} for case in pairings])
    values = kernel_outputs(loops, variant, _target(runs_on))
    entries = [
        {
            "operation": whole.replace("pairing", "final_exp"),
            "input": value,
            "output": case["output"],
        }
        for value, case in zip(values, pairings, strict=True)
    ]
    final_exp = variant if family == whole else Variant(variant.preset)
    assert_answers(entries, load_cases, final_exp, _target(runs_on))


_FOR_NVCC = [(f, v) for f, v, _ in _combinations("cuda") if f == "field" or v == Variant("best")]

_FOR_NVCC += [(f, v) for f, v, _ in _combinations_on_other_curves("cuda") if v == Variant("best")]


def _is_fully_compiled(family, variant):
    return family in FULLY_COMPILED and len(variant.changes) <= 1


def _is_parsed(family, variant):
    is_chosen = family in FAMILIES or family in PARSED_ON_OTHER_CURVES
    return is_chosen and not _is_fully_compiled(family, variant)


@needs_nvcc
@pytest.mark.parametrize(
    ("family", "variant"),
    [
        pytest.param(*pair, marks=() if _is_fully_compiled(*pair) else pytest.mark.exhaustive)
        for pair in _FOR_NVCC
    ],
    ids=str,
)
def test_cuda_compiles_without_warnings(family, variant):
    log = built_unit(family, variant, target("cuda")).with_name("build.log").read_text()
    assert "registers" in log
    assert "warning" not in log


@needs_nvcc
@pytest.mark.parametrize(
    ("family", "variant"), [pair for pair in _FOR_NVCC if _is_parsed(*pair)], ids=str
)
def test_nvcc_parses_device_code_without_warnings(family, variant, tmp_path):
    command = [toolchain.require("nvcc").path, "-ccbin", full_compiler().path]
    command += ["-x=cu", "-std=c++20", "-arch=sm_90", "--expt-relaxed-constexpr"]
    command += [f"-I{folder}" for folder in (paths.NATIVE, paths.KERNELS)]
    command += ["--ptx", "--fdevice-syntax-only", "-o", tmp_path / "unit.ptx"]
    (source := tmp_path / "unit.cpp").write_text(
        family_source(family, variant.settings(family, "cuda"))
    )
    result = subprocess.run([*command, source], capture_output=True, text=True)
    if "Unknown option" in result.stderr:
        pytest.skip("this nvcc cannot stop after parsing; --exhaustive compiles it")
    assert (result.returncode, result.stderr) == (0, "")


@needs_gpu
def test_a_million_pairings_agree_on_cuda():
    options = ["--op", "pairing", "--batch", "2^20", "--seconds", "0.01", "--no-sass", "--json"]
    result = gapsbench("compare", "paper", "best", "--backend", "cuda", *options)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)[0]["batch"] == 2**20
