"""Presets that users write, and values that a variant takes from a preset."""

import pytest

from gapsbench.errors import InputError
from gapsbench.harness import catalog, listing, presets
from gapsbench.harness.catalog import Preset
from gapsbench.harness.variant import Variant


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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs the keys"),
        ("base: bets", "Did you mean 'best'"),
        ("base: mine", "is its own base"),
        ("rules: [{set: {warps: 9}}]", "unknown value of warps"),
        ("rules: [{families: [g3], set: {warps: 8}}]", "unknown family 'g3'"),
        ("rules: [{families: [g1]}]", "rules.0.set"),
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


def test_a_file_cannot_replace_a_preset_of_the_package(write):
    write("paper", "base: best")
    assert Variant.parse("paper").settings("g1", "cuda")["inverse"] == "fermat"


def test_a_value_from_a_preset_differs_by_family_and_can_be_saved(write):
    variant = Variant.parse("original+warps=best+inline=best+unroll=fq")
    presets.save("saved", Preset(summary="", base=variant.preset, rules=variant.rules()))
    assert [variant.settings(family, "cuda")["warps"] for family in ("g1", "g2")] == [16, 12]
    for family in {operation.family for operation in catalog.public_operations().values()}:
        for backend in ("cuda", "cpu"):
            assert Variant("saved").settings(family, backend) == variant.settings(family, backend)
