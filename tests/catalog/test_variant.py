"""Parsing a variant, its settings, and the consistency of the declarations in variants/."""

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.host.toolchain import BACKENDS
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference.operations import PRIMITIVES, SCHEMES
from tests.support import target


def test_changes_apply_over_the_preset():
    variant = Variant.parse(" Paper + scalar_mul = WNAF+unroll=off+glv_window=3")
    assert str(variant) == "paper+scalar_mul=wnaf+unroll=off+glv_window=3"
    settings = variant.settings("g1", "cuda")
    assert (settings["scalar_mul"], settings["unroll"], settings["glv_window"]) == (
        "wnaf",
        "off",
        3,
    )
    assert not {"miller", "cpu_limbs"} & set(settings)


def test_paper_and_original_are_what_the_paper_describes():
    paper = Variant("paper").settings("g1", "cuda")
    assert {
        "arith": "ptx",
        "unroll": "loops",
        "inline": "fq",
        "glv_window": 2,
    }.items() <= paper.items()
    assert Variant("paper").settings("gt_fixed", "cuda")["fixed_window"] == 8
    plain = {"arith": "portable", "unroll": "off", "inline": "off"}
    assert Variant("original").settings("g1", "cuda") == paper | plain


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("papr", "unknown preset 'papr'. Did you mean 'paper'?"),
        ("paper+scalarmul=wnaf", "unknown switch 'scalarmul'. Did you mean 'scalar_mul'?"),
        ("paper+scalar_mul=naf", "Did you mean 'wnaf'?"),
        ("paper+fixed_window=15", "Did you mean '16'?"),
        ("paper+wnaf", "switch=value"),
        ("paper+", "switch=value"),
        ("miller=dense", "must start with a preset"),
        ("paper+miller=dense+miller=sparse", "two values"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as error:
        Variant.parse(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "operation"),
    [
        ("best+block=1024", "ecdsa_p256.sign"),
        ("gecc+block=1024+batch_inverse=off", "sm2.mul"),
        ("gecc+block=1024+batch_inverse=host", "sm2.mul_fixed"),
    ],
)
def test_values_that_do_not_compile_together_are_refused_before_a_build(text, operation):
    on_gpu = target("cpu").model_copy(update={"backend": "cuda"})
    variant = Variant.parse(text)
    with pytest.raises(InputError, match=r"block=1024 and .* at most 512 threads"):
        build.unit(operation, variant, on_gpu)
    assert build.unit(operation, variant, target("cpu")).settings
    for change in [("batch_inverse", "thread"), ("block", 512)]:
        assert change in build.unit(operation, variant.changed((change,)), on_gpu).settings.items()


def test_variants_share_the_units_that_their_difference_does_not_touch():
    def name(operation, text):
        return build.unit(operation, Variant.parse(text), target("cpu")).name

    assert name("g1.mul", "paper+miller=dense+block=64") == name("g1.mul", "paper")
    assert name("pairing", "paper+miller=dense") != name("pairing", "paper")
    assert name("sm9.decap", "paper+miller=dense") != name("sm9.decap", "paper")
    assert name("sm9.sign", "paper+miller=dense") == name("sm9.sign", "paper")
    assert name("miller", "paper") == name("pairing", "paper")
    assert name("bn254.miller", "paper") == name("bn254.pairing", "paper")
    assert name("bn254.pairing", "paper") != name("pairing", "paper")


def test_an_entry_declares_an_operation_for_each_curve():
    ours, sm9 = (catalog.operations()[name] for name in ("bn254.miller_fixed", "miller_fixed"))
    assert (ours.curve, sm9.curve) == ("bn254", "sm9")
    assert ours.given_fields() == {"g2": "bn254_g2", "g1": "bn254_g1"}
    assert (ours.canonical, sm9.canonical) == ("bn254.final_exp", "final_exp")
    assert catalog.switches_read(ours.qualified_family, "cuda").keys() == (
        catalog.switches_read(sm9.qualified_family, "cuda").keys()
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{summary: s, values: [a], default: a, familys: [g1]}", "Did you mean 'families'?"),
        ("{summary: s, values: [a], default: a, families: [g3]}", "unknown family 'g3'"),
        ("{summary: s, values: [a]}", "the key `default:` is missing"),
        ("{summary: [", "while parsing"),
    ],
)
def test_a_mistake_in_a_new_switch_is_named(tmp_path, monkeypatch, entry, message):
    catalog.operations()  # Cached before its folder changes.
    (tmp_path / "switches.yaml").write_text(f"mine: {entry}")
    monkeypatch.setattr(paths, "VARIANTS", tmp_path)
    with pytest.raises(InputError, match=r"switches\.yaml") as error:
        catalog.switches.__wrapped__()
    assert message in str(error.value)


def test_the_declarations_fit_together():
    families = {operation.family for operation in catalog.operations().values()}
    rules = [rule for preset in catalog.presets().values() for rule in preset.rules]
    for scoped in [*catalog.switches().values(), *rules]:
        assert set(scoped.families) <= families
        assert set(scoped.backends) <= set(BACKENDS)
    assert all({name, *family.uses} <= families for name, family in catalog.families().items())
    assert all(switch.default in switch.values for switch in catalog.switches().values())
    assert {*PRIMITIVES, *SCHEMES} == {*catalog.measurable_operations(), "ceiling", "copy"}
    for op in catalog.measurable_operations().values():
        assert {*op.table.values(), *op.input.values(), *op.output.values()} <= set(VALUE_TYPES)
