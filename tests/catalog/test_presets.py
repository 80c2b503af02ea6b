"""Presets that users write, and values that a variant takes from a preset."""

import pytest

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.catalog import Preset
from gapsbench.catalog.variant import Variant
from gapsbench.cli import listing
from gapsbench.common.errors import InputError
from gapsbench.host.toolchain import Card
from gapsbench.studies import study_files


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    presets.FOLDER.mkdir()
    return lambda name, text, encoding="utf-8": presets.path_of(name).write_text(text, encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_a_preset(write, encoding):
    rule = "{families: [G1], set: {inline: off, warps: 16}}"
    write("mine", f"Base: best\r\nrules:\r\n- {rule}\r\n", encoding)
    mine, best = Variant.parse("mine+block=64"), Variant.parse("best+block=64")
    assert mine.settings("g1", "cuda") == best.settings("g1", "cuda") | {"inline": "off"}
    assert mine.settings("gt", "cuda") == best.settings("gt", "cuda")


def test_best_has_small_tables_on_a_small_card_and_more_registers_on_blackwell():
    def best(family, card):
        return Variant("best").on(card).settings(family, "cuda")

    assert best("g1_fixed", Card(86, 6 << 30))["g1_table"] == "common"
    assert best("g1_fixed", Card(86, 8 * 10**9)) == best("g1_fixed", None)
    assert [best("g2", Card(number))["warps"] for number in (86, 90, 120)] == [12, 12, 8]


def test_a_rule_may_be_for_some_cards(write):
    rules = "{architectures: [sm_86, 8.9], set: {warps: 12}}, {below_gb: 5, set: {block: 64}}"
    write("mine", f"rules: [{rules}]")

    def shape(card):
        settings = (
            Variant.parse("mine").on(card).changed((("inline", "add"),)).settings("g1", "cuda")
        )
        return settings["warps"], settings["block"]

    assert shape(None) == shape(Card(90)) == shape(Card(90, 8 << 30)) == (8, 128)
    assert (shape(Card(89)), shape(Card(86, 4 << 30))) == ((12, 128), (12, 64))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must be a mapping"),
        ("base: bets", "Did you mean 'best'"),
        ("base: mine", "is its own base"),
        ("rules: [{set: {warps: 9}}]", "unknown value of warps"),
        ("rules: [{families: [g3], set: {warps: 8}}]", "unknown family 'g3'"),
        ("rules: [{families: [g1]}]", "the key `set:` is missing"),
        ("rules: [{curves: [bn245], set: {warps: 8}}]", "Did you mean 'bn254'"),
        ("rules: [{limbs: [6], set: {warps: 8}}]", "unknown number of limbs '6'"),
        ("rules: [{architectures: ampere, set: {warps: 8}}]", "not an architecture"),
        ("rules: [{below_gb: 0, set: {warps: 8}}]", "gigabytes"),
        ("rule: []", "rule"),
        ("rules: [", "line 1"),
    ],
)
def test_a_broken_file_is_named_and_spoils_nothing_else(write, text, message):
    write("mine", text)
    with pytest.raises(InputError, match=f"mine.yaml.*{message}"):
        Variant.parse("mine")
    assert Variant.parse("best").settings("g1", "cuda")
    assert listing.TOPICS["presets"]()[-1][0] == "mine"


@pytest.mark.parametrize(
    "file", ["H100.yaml", "my-card.yaml", "a.yml", "RTX 4090.YAML", "显卡.yaml"]
)
def test_a_file_of_any_name_is_a_preset(write, file):
    path = presets.FOLDER / file
    path.write_text("rules: {families: 'g1, g2', backends: cuda, set: {warps: 16}}\n---\n")
    (presets.FOLDER / f"._{file}").write_bytes(b"\0")
    variant = Variant.parse(f"{path.stem}+block=64")
    assert [variant.settings(family, "cuda")["warps"] for family in ("g2", "gt")] == [16, 8]
    assert Variant.parse(str(variant)) == variant
    assert presets.names() == [*catalog.presets(), path.stem.lower()]


def test_one_family_needs_no_list(write):
    write("mine", "rules:\n- families: g2\n  set: {warps: 16}")
    assert presets.load("mine").rules[0].families == ["g2"]


def test_a_switchs_own_value_comes_before_a_preset_of_that_name(write):
    write("256", "base: paper")
    assert Variant.parse("paper+block=256").settings("g1", "cuda")["block"] == 256


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        (["best.yaml"], "best", "best.yaml has the name of a preset of gapsbench itself"),
        (["a.yaml", "A.yml"], "a", "A.yml and presets/a.yaml are both the preset a"),
        (["best+.yaml"], "best+", "cannot hold +"),
    ],
)
def test_a_file_that_cannot_have_its_name_is_refused(write, files, name, message):
    for file in files:
        (presets.FOLDER / file).write_text("base: xie")
    with pytest.raises(InputError) as error:
        Variant.parse(name)
    assert message in str(error.value)
    assert message in {row[0]: row[1] for row in listing.TOPICS["presets"]()}[name]
    assert listing.TOPICS["studies"]()[1:]


def test_a_studys_default_variant_does_not_pass_over_the_users_file(write):
    write("best", "base: xie")
    study = study_files.from_keys({"operations": "g1.mul"})
    with pytest.raises(InputError, match="Rename it"):
        [row.variant.settings("g1", "cpu") for row in study.rows()]


def test_saving_never_replaces_a_file_that_appears_at_the_last_moment(write, monkeypatch):
    write("mine", "base: xie")
    monkeypatch.setattr(presets, "names", list)
    assert presets.save("mine", Preset(summary="Found.")) == presets.path_of("mine_2")
    assert presets.path_of("mine").read_text() == "base: xie"


def test_a_value_from_a_preset_differs_by_family_and_can_be_saved(write):
    variant = Variant.parse("original+warps=best+inline=best+unroll=fq")
    presets.save("saved", Preset(summary="", base=variant.preset, rules=variant.rules()))
    assert [variant.settings(family, "cuda")["warps"] for family in ("g1", "g2")] == [16, 12]
    for family in {op.qualified_family for op in catalog.public_operations().values()}:
        for backend in ("cuda", "cpu"):
            assert Variant("saved").settings(family, backend) == variant.settings(family, backend)


@pytest.mark.parametrize(
    ("scope", "reached"),
    [
        ("limbs: 12", {"bls12_381.g1"}),
        ("limbs: [8]", {"g1", "bn254.g1", "sign"}),
        ("curves: [BN254, BLS12-381]", {"bn254.g1", "bls12_381.g1"}),
        ("curves: sm9, families: g1", {"g1"}),
        ("curves: bn254, limbs: 12", set()),
    ],
)
def test_a_rule_can_be_limited_to_some_curves(write, scope, reached):
    write("mine", f"rules: [{{{scope}, set: {{block: 64}}}}]")
    families = ["g1", "bn254.g1", "bls12_381.g1", "sign", "ec_mul"]
    assert {f for f in families if Variant("mine").settings(f, "cuda")["block"] == 64} == reached
