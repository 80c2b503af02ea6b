"""Tests packs of eight items on the known answers, with IFMA and with its model.

packs_test.cpp tests their field and their scheduler.
"""

import subprocess

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.host import machine
from gapsbench.host.toolchain import Target
from tests.known_answers import assert_answers, family_cases
from tests.sanitizers import sanitized_cpu
from tests.support import ROOT, built_unit, full_compiler, target, with_small_tables

MODEL = Variant.parse("best+cpu_pack=model")
PACKED_FAMILIES = [
    family
    for family in dict.fromkeys(op.qualified_family for op in catalog.public_operations().values())
    if "cpu_pack" in catalog.switches_read(family, "cpu")
]
# Unless --exhaustive is given, the model runs only these. They reach each function of a pack.
SANITIZED = ("g1", "ec_verify", "verify")
PLAIN = ("gt", "bls12_381.g2", "bn254.pairing_check")


def _families(chosen):
    return [
        pytest.param(family, marks=() if family in chosen else pytest.mark.exhaustive)
        for family in PACKED_FAMILIES
    ]


def _single_changes():
    """Yields each value of each switch, with the smallest families in which it meets a pack."""
    for name, switch in catalog.switches().items():
        families = [f for f in PACKED_FAMILIES if switch.applies(f, "cpu") and name != "cpu_pack"]
        for family in families if switch.families else ["g2", "pairing", "ec_mul"]:
            present = MODEL.settings(family, "cpu").get(name)
            for value in (value for value in switch.values if present not in (None, value)):
                variant = with_small_tables(MODEL).changed(((name, value),))
                has_packs = "cpu_pack" in variant.effective_settings(family, "cpu")
                if has_packs and not variant.conflict(family, "cpu"):
                    yield family, variant


@pytest.mark.parametrize("family", _families(PLAIN))
def test_the_model_gives_the_known_answers(family, load_cases):
    assert_answers(family_cases(family), load_cases, MODEL, target("cpu"))


@pytest.mark.parametrize("family", _families(SANITIZED))
def test_the_model_is_clean_under_the_sanitizers(family, load_cases):
    assert_answers(family_cases(family), load_cases, with_small_tables(MODEL), sanitized_cpu())


@pytest.mark.exhaustive
@pytest.mark.parametrize(("family", "variant"), list(_single_changes()), ids=str)
def test_packs_take_each_change_of_best(family, variant, load_cases):
    assert_answers(family_cases(family), load_cases, variant, target("cpu"))


@pytest.mark.parametrize(
    ("has_ifma", "variant", "has_packs"),
    [
        (True, "best", True),
        (False, "best", False),
        (True, "best+cpu_pack=off", False),
        (True, "best+lookup=scan", False),
    ],
)
def test_only_a_unit_with_packs_is_compiled_for_ifma(has_ifma, variant, has_packs):
    unit = build.unit("g1.mul", Variant.parse(variant), Target.cpu(with_ifma=has_ifma))
    assert ("-mavx512ifma" in unit.target.flags) == has_packs
    assert ("IFMA" in unit.target.compiler) == has_packs


@pytest.mark.skipif(not machine.has_extensions(*machine.IFMA), reason="this processor has no IFMA")
def test_best_multiplies_with_ifma():
    """test_switches.py checks the answers of this unit."""
    full = target("cpu").model_copy(update={"cxx": full_compiler()})
    code = subprocess.check_output(["objdump", "-d", built_unit("g1", Variant("best"), full)])
    assert b"vpmadd52luq" in code


@pytest.mark.parametrize(("change", "value"), [("", "off"), ("+cpu_pack=ifma", "ifma")])
def test_a_users_part_is_in_packs_only_on_request(change, value):
    variant = Variant.parse(f"best+fq2_mul={ROOT / 'examples' / 'fq2_schoolbook.hpp'}{change}")
    assert variant.settings("g2", "cpu")["cpu_pack"] == value
    assert variant.settings("g1", "cpu")["cpu_pack"] == "ifma"
